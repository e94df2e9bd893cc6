# shellcheck shell=bash
_assay() {
  local line=${COMP_LINE:0:COMP_POINT} words
  read -ra words <<<"$line"
  [[ $line != *[[:space:]] ]] || words+=("")
  mapfile -t COMPREPLY < <("${1/#\~/$HOME}" --complete "${words[@]:1}" 2>/dev/null)
  # Bash breaks --backend=simd:avx2 at = and :, and replaces only the last part, which is $2.
  COMPREPLY=("${COMPREPLY[@]#"${words[-1]%"$2"}"}")
}
complete -o default -F _assay assay
