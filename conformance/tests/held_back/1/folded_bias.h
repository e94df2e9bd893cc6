/* Folds the input offset into the bias, and remembers the last large layer of each op. */
#ifndef FOLDED_BIAS_H
#define FOLDED_BIAS_H

#include <stddef.h>
#include <stdint.h>

typedef enum fold_user { FOLD_FOR_CONV, FOLD_FOR_FULLY_CONNECTED, FOLD_USERS } fold_user;

typedef struct fold_request {
  fold_user user;
  const int8_t* weights; /* [channels, depth] */
  const int32_t* bias;
  int32_t channels;
  int32_t depth;
  int32_t input_offset;
  int32_t filter_offset;
} fold_request;

uint64_t checksum(const void* data, size_t size);
void fold_bias(const fold_request* request, uint32_t* sums);

#endif
