/* Holds TestFloat lines of f32 or f64 against this machine's subtraction and its exception flags.
 */
#include <fenv.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEFINE_CHECK(name, Float, Bits)                                     \
  static int name(const uint64_t* line) {                                   \
    volatile union {                                                        \
      Bits bits;                                                            \
      Float value;                                                          \
    } a = {(Bits)line[0]}, b = {(Bits)line[1]}, right = {(Bits)line[2]}, y; \
    feclearexcept(FE_ALL_EXCEPT);                                           \
    y.value = a.value - b.value;                                            \
    if (raised_flags() != line[3]) return 0;                                \
    return y.bits == right.bits || (isnan(y.value) && isnan(right.value));  \
  }

static uint64_t raised_flags(void) {
  return (fetestexcept(FE_INEXACT) ? 1 : 0) | (fetestexcept(FE_UNDERFLOW) ? 2 : 0) |
         (fetestexcept(FE_OVERFLOW) ? 4 : 0) | (fetestexcept(FE_INVALID) ? 16 : 0);
}

DEFINE_CHECK(is_right_f32, float, uint32_t)
DEFINE_CHECK(is_right_f64, double, uint64_t)

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  if (strcmp(argv[1], "rmin") == 0) fesetround(FE_DOWNWARD);
  if (strcmp(argv[1], "rmax") == 0) fesetround(FE_UPWARD);
  if (strcmp(argv[1], "rminMag") == 0) fesetround(FE_TOWARDZERO);
  for (char text[80]; fgets(text, sizeof text, stdin);) {
    uint64_t line[4];
    char* next = text;
    for (int i = 0; i < 4; ++i) line[i] = strtoull(next, &next, 16);
    if (!(text[8] == ' ' ? is_right_f32(line) : is_right_f64(line))) return 1;
  }
  return 0;
}
