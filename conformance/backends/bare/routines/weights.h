#ifndef BARE_WEIGHTS_H
#define BARE_WEIGHTS_H

#include <assay/kit.h>

/* A layer's weights, one to a byte. Packed i4 weights are spread out into scratch, so that one
 * kernel serves both types. NULL if there is no room for that. */
const int8_t* bare_weights_of(assay_call* call);

#endif
