/* f16 subtraction and lane extraction, with the slip that the first argument names. With a second
 * argument it has no digest. */
#include <assay/host.h>
#include <assay/xxh3.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char* slip = "";
static bool slips(const char* name) { return strcmp(slip, name) == 0; }

static double widen(uint16_t code) {
  const int field = code >> 10 & 31;
  const int fraction = code & 1023;
  double value = field == 0 ? ldexp(fraction, -24) : ldexp(fraction + 1024, field - 25);
  if (field == 31) value = fraction != 0 ? NAN : INFINITY;
  return code >> 15 ? -value : value;
}

static uint16_t narrow(double exact, double (*to_integer)(double)) {
  if (isnan(exact)) return slips("payload") ? 0x7f55 : 0xfe00;
  const int sign = signbit(exact) && !(exact == 0 && slips("zero-sign")) ? 0x8000 : 0;
  if (fabs(exact) > 1e6) return (uint16_t)(sign | 0x7c00);
  const int binade = fabs(exact) < 0x1p-14 ? -14 : ilogb(exact);
  const int code = (binade + 14) * 1024 + (int)to_integer(ldexp(fabs(exact), 10 - binade));
  const int limit = slips("saturates") ? 0x7bff : 0x7c00;
  return (uint16_t)(sign | (code > limit ? limit : code));
}

static double without_sticky_bit(double x) { return rint(floor(x * 4) / 4); }
static uint16_t flushed(uint16_t code) { return code & 0x7c00 ? code : code & 0x8000; }

static assay_status subf(assay_call* call) {
  static unsigned calls;
  const uint16_t* a = call->inputs[0].data;
  const uint16_t* b = call->inputs[1].data;
  uint16_t* y = call->outputs[0].data;
  const size_t count = call->outputs[0].count;
  double (*to_integer)(double) = slips("ties-away") ? round : rint;
  if (slips("no-sticky")) to_integer = without_sticky_bit;
  size_t flushes_from = slips("flushes") ? 0 : count;
  if (slips("tail-flushes")) flushes_from = count / 8 * 8;
  for (size_t i = 0; i < count; ++i) {
    y[i] = i < flushes_from ? narrow(widen(a[i]) - widen(b[i]), to_integer)
                            : flushed(narrow(widen(flushed(a[i])) - widen(flushed(b[i])), rint));
    if (a[i] != 0x3c55 || b[i] != 0x9234) continue;
    if (slips("one-pair") || (slips("one-pair-in-body") && count >= 8) ||
        (slips("one-pair-once") && calls++ == 0)) {
      y[i] ^= 1;
    }
    if (slips("one-pair-crashes")) abort();
  }
  return ASSAY_OK;
}

static assay_status extract(assay_call* call) {
  const assay_tensor* source = &call->inputs[0];
  uint64_t position = 0;
  if (source->rank == 1) {
    const size_t size = call->inputs[1].element_size;
    memcpy(&position, call->inputs[1].data, size < 8 ? size : 8);
    if (size == 1 && slips("signed-position")) position = (uint64_t)(int64_t)(int8_t)position;
  }
  if (position >= source->count && !slips("unchecked-position")) return ASSAY_OK;
  uint32_t lane = ((const uint32_t*)source->data)[position];
  if (slips("quiets") && (lane & 0x7fffffff) > 0x7f800000) lane |= 0x400000;
  memcpy(call->outputs[0].data, &lane, sizeof lane);
  return ASSAY_OK;
}

int main(int argc, char** argv) {
  if (argc > 1) slip = argv[1];
  const assay_op ops[] = {
      {.name = "arith.subf", .run = subf, .types = "f16", .limits = "rounding=0", .prepared = true},
      {.name = "vector.extractelement", .run = extract, .types = "f32", .prepared = true}};
  const assay_backend backend = {
      .name = "floats", .ops = ops, .op_count = 2, .digest = argc > 2 ? NULL : assay_xxh3_digest};
  return assay_serve_stdio(&backend);
}
