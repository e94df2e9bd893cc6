/* Calls the kernel, and checks that it keeps to the calling convention. */
#include "job.h"
#include "registers.h"

#ifdef ASSAY_CALL_WITH_REGISTERS

assay_status assay_call_with_registers(assay_call* call, assay_status (*run)(assay_call*),
                                       uintptr_t* words);
__asm__(
    ".pushsection .text.assay_call_with_registers, \"ax\", %progbits\n"
    ".balign 4\n"
    ".globl assay_call_with_registers\n"
    ".hidden assay_call_with_registers\n"
    ".type assay_call_with_registers, %function\n"
#ifdef __thumb__
    ".thumb_func\n"
#endif
    "assay_call_with_registers:\n" ASSAY_CALL_WITH_REGISTERS
    ".size assay_call_with_registers, . - assay_call_with_registers\n"
    ".popsection");

static assay_status call_and_check_registers(assay_job* job) {
  static const char names[][5] = {ASSAY_REGISTER_NAMES};
  enum { COUNT = sizeof names / sizeof *names };
  uintptr_t words[2 * COUNT];
  for (size_t i = 0; i < sizeof words / sizeof *words; ++i)
    words[i] = (uintptr_t)0x9e3779b97f4a7c15U * (i + 1);
  assay_resume_meter(job);
  const assay_status status = assay_call_with_registers(&job->call, job->op->run, words);
  assay_pause_meter(job);
  for (size_t i = 0; i < COUNT; ++i) {
    if (words[i] != words[COUNT + i]) assay_fail(job, ASSAY_STATUS_NOT_PRESERVED, names[i]);
  }
  return status;
}

#else

static assay_status call_and_check_registers(assay_job* job) {
  assay_resume_meter(job);
  const assay_status status = job->op->run(&job->call);
  assay_pause_meter(job);
  return status;
}

#endif

assay_status assay_call_checked(assay_job* job) {
#ifdef ASSAY_FLOAT_MODE_BITS
  const uint32_t before = assay_float_state();
  const assay_status status = call_and_check_registers(job);
  if ((assay_float_state() ^ before) & ASSAY_FLOAT_MODE_BITS) {
    assay_set_float_state(before);
    assay_fail(job, ASSAY_STATUS_NOT_PRESERVED, "the floating-point mode");
  }
  return status;
#else
  return call_and_check_registers(job);
#endif
}
