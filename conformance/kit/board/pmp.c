/* Fences by RISC-V's PMP. An entry binds machine mode only if it is locked for good, so loads and
 * stores are made as user mode's. A trap ends that. */
#include "board.h"
#include "csr.h"

/* Each entry reaches from the end of the one before to its own. What lies past the last faults. */
enum {
  NO_ACCESS = 0x08,
  READ_ONLY = 0x09,
  READ_WRITE = 0x0b,
  READ_AND_RUN = 0x0d,
  ANY_ACCESS = 0x0f
};
enum { DEVICES, FLASH, STACK_GUARD, RAM, FIRST_FENCE };
enum { ENTRIES = 16 };
enum { STACK_GUARD_SIZE = 1 << 20 };
enum { PREVIOUS_MODE = 3 << 11, ACCESS_AS_PREVIOUS_MODE = 1 << 17 };

static union {
  uint8_t of_entry[ENTRIES];
  uint32_t of_register[ENTRIES / 4];
} access = {{[DEVICES] = READ_WRITE,
             [FLASH] = READ_AND_RUN,
             [STACK_GUARD] = NO_ACCESS,
             [RAM] = ANY_ACCESS}};

void board_protect_cell(size_t cell, bool is_read_only) {
  const size_t fence = FIRST_FENCE + 2 * cell;
  access.of_entry[fence] = NO_ACCESS;
  access.of_entry[fence + 1] = is_read_only ? READ_ONLY : READ_WRITE;
  CHANGE_CSR(csrw, pmpcfg0, access.of_register[0]);
  CHANGE_CSR(csrw, pmpcfg1, access.of_register[1]);
  CHANGE_CSR(csrw, pmpcfg2, access.of_register[2]);
  CHANGE_CSR(csrw, pmpcfg3, access.of_register[3]);
}

#define SET_END(entry, address) CHANGE_CSR(csrw, pmpaddr##entry, (address) / 4)
#define SET_CELL(cell, fence_entry, data_entry)              \
  SET_END(fence_entry, BOARD_CELL(cell) + BOARD_FENCE_SIZE); \
  SET_END(data_entry, BOARD_CELL((cell) + 1))

void board_raise_fences(void) {
  SET_END(0, BOARD_FLASH);
  SET_END(1, BOARD_STACK_LIMIT - STACK_GUARD_SIZE);
  SET_END(2, BOARD_STACK_LIMIT);
  SET_END(3, BOARD_FENCED_RAM);
  SET_CELL(0, 4, 5);
  SET_CELL(1, 6, 7);
  SET_CELL(2, 8, 9);
  SET_CELL(3, 10, 11);
  SET_CELL(4, 12, 13);
  SET_CELL(5, 14, 15);
  for (size_t cell = 0; cell < BOARD_CELLS; ++cell) board_protect_cell(cell, false);
  CHANGE_CSR(csrc, mstatus, PREVIOUS_MODE);
  CHANGE_CSR(csrs, mstatus, ACCESS_AS_PREVIOUS_MODE);
}
