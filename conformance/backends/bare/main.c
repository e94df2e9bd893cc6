#include "ops.h"

#ifdef BARE_RVV
#include <assay/host.h>
#define SERVE assay_serve_stdio
#else
#include <assay/board.h>
#define SERVE assay_serve_board
#endif

int main(void) {
  const assay_backend backend = {.name = BARE_NAME, .ops = bare_ops, .op_count = bare_op_count};
  return SERVE(&backend);
}
