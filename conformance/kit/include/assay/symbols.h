/* For the adapters that come with assay: which functions the user's library has.
 *
 * `assay run --adapter` defines ASSAY_DEFINED_name as 1 for each of them. In another build, all are
 * taken to be there. */
#ifndef ASSAY_SYMBOLS_H
#define ASSAY_SYMBOLS_H

#define ASSAY_SPELLING(...) #__VA_ARGS__
#define ASSAY_EXPANDED_SPELLING(...) ASSAY_SPELLING(__VA_ARGS__)

#ifdef ASSAY_KNOWS_SYMBOLS
#define ASSAY_HAS_SYMBOL(name) (sizeof ASSAY_EXPANDED_SPELLING(ASSAY_DEFINED_##name) == sizeof "1")
#else
#define ASSAY_HAS_SYMBOL(name) 1
#endif

/* The members of an entry for a function, whose name may be a macro. If the library lacks it, the
 * linker drops the caller too. */
#define ASSAY_FUNCTION(name, caller) \
  .function = ASSAY_EXPANDED_SPELLING(name), .run = ASSAY_HAS_SYMBOL(name) ? (caller) : NULL

#endif
