/* Internal: RISC-V's control and status registers. */
#ifndef ASSAY_BOARD_CSR_H
#define ASSAY_BOARD_CSR_H

/* With Zicsr in -march, Debian's gcc would pick its 64-bit libraries. */
#define WITH_CSRS(text) ".option push\n.option arch, +zicsr\n" text "\n.option pop\n"

/* `how` is csrw to write the value, csrs to set its bits, or csrc to clear them. */
#define CHANGE_CSR(how, name, value) \
  __asm__ volatile(WITH_CSRS(#how " " #name ", %0") : : "r"(value) : "memory")

#endif
