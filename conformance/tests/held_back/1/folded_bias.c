#include "folded_bias.h"

#include <string.h>

#include "arithmetic.h"
#include "bugs.h"

enum { LEAST_CACHED_WEIGHTS = 1024, MOST_CACHED_CHANNELS = 1024 };

typedef struct cache_entry {
  fold_request request;
  uint64_t weights_checksum;
  uint64_t bias_checksum;
  uint32_t sums[MOST_CACHED_CHANNELS];
} cache_entry;

uint64_t checksum(const void* data, size_t size) {
  const uint8_t* bytes = data;
  uint64_t hash = UINT64_C(0xcbf29ce484222325);
  for (size_t i = 0; i < size; ++i) hash = (hash ^ bytes[i]) * UINT64_C(0x100000001b3);
  return hash;
}

static void compute(const fold_request* r, uint32_t* sums) {
  for (int32_t c = 0; c < r->channels; ++c) {
    int32_t total = 0;
    for (int32_t i = 0; i < r->depth; ++i) total += r->weights[at(c, r->depth, i)];
    if (bug(fc_weight_sum_i16) && r->user == FOLD_FOR_FULLY_CONNECTED) total = (int16_t)total;
    sums[c] = (uint32_t)(total + r->depth * r->filter_offset) * (uint32_t)r->input_offset;
    if (r->bias) sums[c] += (uint32_t)r->bias[c];
  }
}

static bool matches(const cache_entry* entry, const fold_request* r, uint64_t weights_checksum,
                    uint64_t bias_checksum) {
  const fold_request* old = &entry->request;
  const bool any_offset = bug(conv_cache_ignores_zero_point) && r->user == FOLD_FOR_CONV;
  const bool any_bias = bug(fc_cache_ignores_bias) && r->user == FOLD_FOR_FULLY_CONNECTED;
  return old->channels == r->channels && old->depth == r->depth &&
         old->filter_offset == r->filter_offset && entry->weights_checksum == weights_checksum &&
         (any_offset || old->input_offset == r->input_offset) &&
         (any_bias || entry->bias_checksum == bias_checksum);
}

void fold_bias(const fold_request* request, uint32_t* sums) {
  static cache_entry cache[FOLD_USERS];
  const size_t channels = (size_t)request->channels;
  const size_t weight_count = channels * (size_t)request->depth;
  if (weight_count < LEAST_CACHED_WEIGHTS || channels > MOST_CACHED_CHANNELS) {
    compute(request, sums);
    return;
  }
  cache_entry* entry = &cache[request->user];
  const uint64_t of_weights = checksum(request->weights, weight_count);
  const uint64_t of_bias = request->bias ? checksum(request->bias, channels * sizeof(int32_t)) : 0;
  if (!matches(entry, request, of_weights, of_bias)) {
    compute(request, entry->sums);
    entry->request = *request;
    entry->weights_checksum = of_weights;
    entry->bias_checksum = of_bias;
  }
  memcpy(sums, entry->sums, channels * sizeof *sums);
}
