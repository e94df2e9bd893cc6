/* Internal: cases that are compiled into a program, for a board that cannot be sent any. */
#ifndef ASSAY_STORED_H
#define ASSAY_STORED_H

#include "assay/kit.h"

typedef struct assay_stored_output {
  const void* expected;
  const uint8_t* free_lanes; /* a bit for each that may hold anything; NULL for none */
  uint32_t count;
  uint8_t fraction_bits; /* if any NaN may stand for an expected one, else 0 */
} assay_stored_output;

typedef struct assay_stored_case {
  const char* id;
  const char* type;
  const uint8_t* request; /* as the protocol has it, but without the inputs' data */
  const void* const* inputs;
  const assay_stored_output* outputs; /* as many as the request has */
  uint16_t request_size;
  bool may_be_declined : 1;
  bool is_disputed : 1;             /* so it only has to leave memory alone */
  unsigned overwritable_inputs : 3; /* a bit for each on which the output may lie */
  bool is_opt_in : 1;               /* so an entry must name its type */
} assay_stored_case;

bool assay_check_stored(const assay_stored_case* cases, size_t count, const assay_backend* backend,
                        void* arena, size_t arena_size, void (*print)(const char* text));

#endif
