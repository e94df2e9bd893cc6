// The adapter for any port of TFLite Micro. It hands each case to the interpreter as a model.
#include <assay/kit.h>

#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstdio>
#include <cstring>

#include "tensorflow/lite/micro/micro_interpreter.h"
#include "tensorflow/lite/micro/micro_mutable_op_resolver.h"

namespace {

constexpr int kMostOps = 128;
constexpr int kMostResourceVariables = 32;
constexpr size_t kSpareArena = 8 << 10;

std::array<char, 160> first_complaint;

const tflite::MicroOpResolver& all_builtins() {
  static tflite::MicroMutableOpResolver<kMostOps> resolver;
  if (resolver.GetRegistrationLength() > 0) return resolver;
#define ADD(name) resolver.Add##name();
#include "builtins.inc"
#undef ADD
  return resolver;
}

assay_status refuse(assay_call* call) {
  return assay_reject(
      call, first_complaint[0] != '\0' ? first_complaint.data() : "the interpreter gave an error");
}

// A layer may keep a sum for each element, and several numbers for each channel.
size_t arena_for(const assay_call* call) {
  size_t bytes = kSpareArena;
  const auto add = [&](const assay_tensor& x) {
    if (x.count == 0) return;
    bytes +=
        x.count * (x.element_size + 4) +
        (x.rank == 0 ? 0 : 16 * static_cast<size_t>(*std::max_element(x.shape, x.shape + x.rank)));
  };
  std::for_each(call->inputs, call->inputs + call->input_count, add);
  std::for_each(call->outputs, call->outputs + call->output_count, add);
  return bytes;
}

bool is_short_of_arena() {
  return std::strstr(first_complaint.data(), "Failed to allocate") ||
         std::strstr(first_complaint.data(), "Failed to resize") ||
         std::strstr(first_complaint.data(), "Too many buffers");
}

assay_status run_passes(assay_call* call, tflite::MicroInterpreter& interpreter) {
  for (size_t input = 0, output = 0; output < call->output_count;) {
    for (size_t i = 0; i < interpreter.inputs_size(); ++i) {
      const assay_tensor* x = assay_model_input(call, input++);
      const TfLiteTensor* place = interpreter.input(i);
      if (x->packed) return assay_decline(call, "the interpreter cannot be given an int4 input");
      if (place->bytes != assay_data_size(x))
        return assay_child_crashed(
            call,
            "an input has another size; is TF_LITE_STATIC_MEMORY defined as for the library?");
      if (x->count > 0) std::memcpy(place->data.data, x->data, place->bytes);
    }
    if (interpreter.Invoke() != kTfLiteOk) return refuse(call);
    for (size_t i = 0; i < interpreter.outputs_size(); ++i, ++output) {
      const TfLiteTensor* y = interpreter.output(i);
      void* data = assay_shape_output(call, output, y->dims->size,
                                      reinterpret_cast<const int32_t*>(y->dims->data));
      if (!data) return ASSAY_OK;
      if (y->bytes > 0)
        std::memcpy(data, y->data.data,
                    std::min(y->bytes, assay_data_size(&call->outputs[output])));
    }
  }
  return ASSAY_OK;
}

// The tensors inside a whole model are not in the call, so the arena grows until it is enough.
assay_status run(assay_call* call) {
  constexpr int kMostArenas = 5;
  size_t model_size = 0;
  const void* model = assay_model(call, &model_size);
  size_t size = arena_for(call);
  for (int tries = 1; model; ++tries, size *= 4) {
    auto* arena = static_cast<uint8_t*>(assay_scratch(call, size, 16));
    if (!arena) break;
    first_complaint[0] = '\0';
    tflite::MicroAllocator* allocator = tflite::MicroAllocator::Create(arena, size);
    tflite::MicroInterpreter interpreter(
        tflite::GetModel(model), all_builtins(), allocator,
        tflite::MicroResourceVariables::Create(allocator, kMostResourceVariables));
    if (interpreter.AllocateTensors() == kTfLiteOk && !is_short_of_arena())
      return run_passes(call, interpreter);
    if (!is_short_of_arena() || tries == kMostArenas) return refuse(call);
  }
  return ASSAY_OK;  // the kit has found the case too large
}

constexpr assay_op entry(const char* ops, const char* types, const char* limits) {
  assay_op op{};
  op.name = ops;
  op.run = run;
  op.types = types;
  op.limits = limits;
  op.profile = "tflm";
  op.model = "tflite";
  return op;
}

constexpr std::array kEntries{
#define TAKES(ops, types, limits) entry(ops, types, limits),
#include "ops.inc"
#undef TAKES
};

}  // namespace

extern "C" {

// These two take the place of the port's, since the link may be the port's console.
__attribute__((weak)) void DebugLog(const char* format, va_list arguments) {
  if (first_complaint[0] != '\0') return;
  std::vsnprintf(first_complaint.data(), first_complaint.size(), format, arguments);
  first_complaint[std::strcspn(first_complaint.data(), "\r\n")] = '\0';
}

__attribute__((weak)) int DebugVsnprintf(char* buffer, size_t size, const char* format,
                                         va_list arguments) {
  return std::vsnprintf(buffer, size, format, arguments);
}

extern const assay_backend my_backend = {"TFLite Micro", kEntries.data(), kEntries.size(), 0, 0,
                                         nullptr};
}
