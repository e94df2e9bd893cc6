/* Each probe runs one instruction that proofs have a model of. It reads three vectors, and writes
 * up to 64 bytes. The length of the case, less 16, chooses the probe. */
#include <arm_acle.h>
#include <arm_mve.h>
#include <assay/kit.h>
#include <stdlib.h>
#include <string.h>

#define LOAD(type, position) (((const type*)in)[position])
#define LANES(type)             \
  const type a = LOAD(type, 0); \
  const type b = LOAD(type, 1); \
  const type c = LOAD(type, 2); \
  const int32_t n = in[12];     \
  const mve_pred16_t p = vcmphiq(LOAD(uint32x4_t, 2), LOAD(uint32x4_t, 0))

#define KEEP(expression)                     \
  do {                                       \
    const __auto_type result = (expression); \
    memcpy(out, &result, sizeof result);     \
  } while (0)
#define PROBE(statement) \
  if (number-- == 0) {   \
    statement;           \
    return true;         \
  }
#define VALUE(expression) PROBE(KEEP(expression))
/* NOLINTNEXTLINE(bugprone-macro-parentheses): assembly takes a bare literal */
#define ASSEMBLY(text) PROBE(__asm__(text : "=&r"(out[0]) : "r"(a), "r"(b), "r"(c)))

/* clang-format off */
#define OF_ANY_TYPE \
  VALUE(vaddq_m(c, a, b, p)) VALUE(vsubq_m(c, a, b, p)) VALUE(vmulq_m(c, a, b, p)) \
  VALUE(vandq_m(c, a, b, p)) VALUE(vorrq_m(c, a, b, p)) VALUE(veorq_m(c, a, b, p)) \
  VALUE(vmaxq_m(c, a, b, p)) VALUE(vminq_m(c, a, b, p)) VALUE(vmaxq(a, b)) VALUE(vminq(a, b)) \
  VALUE(vqaddq_m(c, a, b, p)) VALUE(vqsubq_m(c, a, b, p)) VALUE(vqaddq(a, b)) \
  VALUE(vqsubq(a, b)) VALUE(vmulhq(a, b)) VALUE(vrmulhq(a, b)) VALUE(vpselq(a, b, p)) \
  VALUE(vshlq_m_n(c, a, 3, p)) VALUE(vshrq_m(c, a, 5, p)) VALUE(vshrq(a, 7)) VALUE(vrshrq(a, 3)) \
  VALUE(vrshrq_m(c, a, 8, p)) VALUE(vshlq_r(a, n)) VALUE(vshlq_r(a, n % 40)) \
  VALUE(vshlq_m_r(a, n % 40, p)) VALUE(vrshlq(a, n % 40)) VALUE(vqshlq_r(a, n % 40)) \
  VALUE(vqrshlq(a, n % 40)) VALUE(vaddvq(a)) VALUE(vaddvaq_p(n, a, p)) VALUE(vmladavq(a, b)) \
  VALUE(vmladavaq_p(n, a, b, p)) VALUE(vmaxvq(b[0], a)) VALUE(vmaxvq_p(b[0], a, p)) \
  VALUE(vminvq(b[0], a)) VALUE(vminvq_p(b[0], a, p))

#define OF_A_SIGNED_TYPE \
  OF_ANY_TYPE VALUE(vnegq_m(c, a, p)) VALUE(vqdmulhq(a, b)) VALUE(vqrdmulhq(a, b)) \
  VALUE(vqrdmulhq_m(c, a, b, p)) VALUE(vqdmlahq(a, b, c[0])) VALUE(vqrdmlahq(a, b, c[0])) \
  VALUE(vqdmlahq_m(a, b, c[0], p)) VALUE(vshlq(a, b)) VALUE(vrshlq(a, b)) VALUE(vqshlq(a, b)) \
  VALUE(vshlq_m(c, a, b, p)) VALUE(vrshlq_m(c, a, b, p)) VALUE(vmladavxq(a, b)) \
  VALUE(vmlsdavq(a, b)) VALUE(vmlsdavaxq(n, a, b)) VALUE(vabsq(a))

static int32_t number;

static bool on_int8(const int32_t* in, int32_t* out) {
  LANES(int8x16_t);
  const int8_t* bytes = (const int8_t*)in;
  OF_A_SIGNED_TYPE
  VALUE(vmullbq_int(a, b))
  VALUE(vctp8q(n & 31))
  VALUE(vcmpgtq(a, b))
  VALUE(vld2q(bytes))
  VALUE(vidupq_n_u8(n, 2))
  VALUE(vldrbq_z_s8(bytes + 3, vctp8q(5)))
  VALUE(vldrbq_z_s32(bytes + 3, vctp32q(3)))
  VALUE(vldrbq_gather_offset(bytes, vidupq_n_u8(1, 2)))
  VALUE(vldrbq_gather_offset_z(bytes, vidupq_n_u32(1, 8), vctp32q(3)))
  VALUE(vldrbq_gather_offset((const uint8_t*)in, vidupq_n_u16(1, 4)))
  PROBE(vstrbq_p((int8_t*)out + 1, a, vctp8q(11)))
  return false;
}

static bool on_int16(const int32_t* in, int32_t* out) {
  LANES(int16x8_t);
  OF_A_SIGNED_TYPE
  VALUE(vmullbq_int(a, b))
  VALUE(vmulltq_int_m(LOAD(int32x4_t, 2), a, b, p))
  VALUE(vmlaldavq(a, b))
  VALUE(vmlaldavaq_p(LOAD(int64_t, 6), a, b, p))
  VALUE(vqmovnbq(LOAD(int8x16_t, 2), a))
  VALUE(vqmovuntq(LOAD(uint8x16_t, 2), a))
  VALUE(vctp16q(n & 15))
  VALUE(vld2q((const int16_t*)in))
  VALUE(vidupq_n_u16(n, 4))
  VALUE(vldrhq_gather_shifted_offset((const int16_t*)in, vidupq_n_u16(1, 2)))
  return false;
}

static bool on_int32(const int32_t* in, int32_t* out) {
  LANES(int32x4_t);
  OF_A_SIGNED_TYPE
  VALUE(vaddlvq(a))
  VALUE(vmlaldavaq(LOAD(int64_t, 6), a, b))
  VALUE(vqmovntq(LOAD(int16x8_t, 2), a))
  VALUE(vqmovnbq_m(LOAD(int16x8_t, 2), a, p))
  VALUE(vctp32q(n))
  VALUE(vidupq_n_u32(n, 8))
  VALUE(vclzq(a))
  PROBE(vstrbq_p((int8_t*)out, a, vctp32q(3)))
  PROBE(vstrbq_scatter_offset((int8_t*)out, vidupq_n_u32(1, 2), a))
  PROBE(vstrwq_scatter_shifted_offset_p(out, vidupq_n_u32(1, 2), a, vctp32q(3)))
  return false;
}

static bool on_uint8(const int32_t* in, int32_t* out) {
  LANES(uint8x16_t);
  OF_ANY_TYPE
  VALUE(vmulltq_int(a, b))
  return false;
}

static bool on_uint32(const int32_t* in, int32_t* out) {
  LANES(uint32x4_t);
  OF_ANY_TYPE
  VALUE(vrshlq(a, LOAD(int32x4_t, 1)))
  VALUE(vqmovnbq(LOAD(uint16x8_t, 2), a))
  VALUE(vmlaldavq(a, b))
  return false;
}

static bool on_words(const int32_t* in, int32_t* out) {
  const int32_t a = in[0];
  const int32_t b = in[4];
  const int32_t c = in[8];
  VALUE(__smlabb(a, b, c)) VALUE(__smlabt(a, b, c)) VALUE(__smlatb(a, b, c)) VALUE(__smlatt(a, b, c))
  VALUE(__smuad(a, b)) VALUE(__smuadx(a, b)) VALUE(__smlad(a, b, c)) VALUE(__smladx(a, b, c))
  VALUE(__smlald(a, b, LOAD(int64_t, 6))) VALUE(__sxtb16(a)) VALUE(__uxtb16(a)) VALUE(__sxtab16(a, b))
  VALUE(__uxtab16(a, b)) VALUE(__sadd8(a, b)) VALUE(__ssub8(a, b)) VALUE(__sadd16(a, b))
  VALUE(__ssub16(a, b)) VALUE(__qadd8(a, b)) VALUE(__qsub8(a, b)) VALUE(__qadd16(a, b))
  VALUE(__qsub16(a, b)) VALUE(__qadd(a, b)) VALUE(__qsub(a, b)) VALUE(__ssat(a, 8)) VALUE(__ssat(a, 32))
  VALUE(__usat(a, 7)) VALUE(__ssat16(a, 8))
  VALUE((__ssub16(a, b), __sel(a, c))) VALUE((__sadd16(a, b), __sel(a, c)))
  VALUE((__ssub8(a, b), __sel(a, c))) VALUE((__sadd8(a, b), __sel(a, c)))
  VALUE(__builtin_bswap32(a)) VALUE(__builtin_rotateleft32(a, 5)) VALUE(__builtin_rotateright32(a, 8))
  VALUE(abs(a | 1)) VALUE(__builtin_expect(a, 0)) VALUE(__builtin_elementwise_max(a, b))
  VALUE(__builtin_elementwise_min(a, b)) VALUE(__builtin_elementwise_max((uint32_t)a, (uint32_t)b))
  VALUE(__builtin_elementwise_min((uint32_t)a, (uint32_t)b))
  PROBE(memmove((char*)memcpy(out, in, 20) + 3, out, 9))
  ASSEMBLY("smulbb %0, %1, %2") ASSEMBLY("smulbt %0, %1, %2") ASSEMBLY("smultb %0, %1, %2")
  ASSEMBLY("smultt %0, %1, %2") ASSEMBLY("smlad %0, %1, %2, %3") ASSEMBLY("smmul %0, %1, %2")
  ASSEMBLY("smmulr %0, %1, %2") ASSEMBLY("smmla %0, %1, %2, %3") ASSEMBLY("smmlar %0, %1, %2, %3")
  ASSEMBLY("sxtb16 %0, %1, ROR #8") ASSEMBLY("sxtab16 %0, %1, %2, ror #24")
  ASSEMBLY("pkhbt %0, %1, %2") ASSEMBLY("pkhbt %0, %1, %2, lsl #16") ASSEMBLY("pkhbt %0, %1, %2, lsl #3")
  ASSEMBLY("pkhtb %0, %1, %2, asr #16") ASSEMBLY("pkhtb %0, %1, %2, asr #21")
  ASSEMBLY("mov %0, #7; qadd16 %0, %0, %1") ASSEMBLY("ssub16 %0, %1, %2\n sel %0, %1, %3")
          return false;
}

/* The load before the loop has no predicate, and the one at its end has that of the pass before. */
#define LOOP(start, before, body, count) \
  PROBE(const void* x = in; const void* w = in + 4; void* y = out + 2; \
        __asm__ volatile(before "\n" start "\n2: " body "\nletp lr, 2b\n1:" \
                         : "+l"(x), "+l"(w), "+l"(y), "+Te"(out[0]), "+Te"(out[1]) \
                         : "r"(count), "r"(in[15]) : "q0", "q1", "lr", "memory"))
#define LOOPS(start, before, body) \
  LOOP(start, before, body, 0) LOOP(start, before, body, 3) \
  LOOP(start, before, body, 16) LOOP(start, before, body, 19)

static bool in_loops(const int32_t* in, int32_t* out) {
  LOOPS("wlstp.8 lr, %5, 1f", "vldrb.8 q0, [%0], #16",
        "vaddva.s8 %3, q0\n vldrb.8 q1, [%1], #16\n vmladava.s8 %4, q0, q1\n vldrb.8 q0, [%0], #16")
  LOOPS("wlstp.8 lr, %5, 1f", "", "vldrb.8 q0, [%0], #16\n vstrb.8 q0, [%2], #16")
  LOOPS("wlstp.8 lr, %5, 1f", "vdup.8 q0, %6", "vstrb.8 q0, [%2], #16")
  LOOPS("wlstp.16 lr, %5, 1f", "",
        "vldrb.s16 q0, [%0], #8\n vldrh.u16 q1, [%1], #16\n vmlava.s16 %3, q0, q1")
  LOOPS("wlstp.32 lr, %5, 1f", "",
        "vldrb.u32 q0, [%0], #4\n vldrh.s32 q1, [%1], #8\n vmlava.u32 %3, q0, q1\n vstrh.32 q1, "
        "[%2], #8")
  LOOP("dlstp.32 lr, %5", "vdup.32 q0, %6", "vaddva.u32 %3, q0\n vldrw.32 q0, [%0], #16", 7)
  return false;
}

/* clang-format on */

static assay_status run(assay_call* call) {
  const int32_t* in = call->inputs[0].data;
  int32_t* out = memset(call->outputs[0].data, 0, call->outputs[0].count * sizeof *out);
  number = (int32_t)call->outputs[0].count - 16;
  const bool has_run = on_int8(in, out) || on_int16(in, out) || on_int32(in, out) ||
                       on_uint8(in, out) || on_uint32(in, out) || on_words(in, out) ||
                       in_loops(in, out);
  return has_run ? ASSAY_OK : ASSAY_UNSUPPORTED;
}

static const assay_op entry = {.name = "tfl.add", .run = run, .types = "i32"};
const assay_backend my_backend = {.name = "probes", .ops = &entry, .op_count = 1, .alignment = 16};
