#ifndef BARE_INLINE_H
#define BARE_INLINE_H

/* For a function that serves as a template: its constant arguments fold at each call. */
#define BARE_INLINE static inline __attribute__((always_inline))

#endif
