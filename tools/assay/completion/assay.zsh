#compdef assay
local -a offers
offers=(${(f)"$(${~words[1]} --complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
if (($#offers)); then compadd -a offers; else compset -P '--*='; _files; fi
