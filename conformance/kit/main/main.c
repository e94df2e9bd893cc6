/* The program that `assay run --kernel` makes of a user's files, one of which defines this. */
#include <assay/board.h>
#include <assay/host.h>

extern const assay_backend my_backend;

int main(void) {
#ifdef BOARD_STACK_SIZE
  return assay_serve_board(&my_backend);
#else
  return assay_serve_stdio(&my_backend);
#endif
}
