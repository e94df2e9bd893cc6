// An interpreter behind TFLite Micro's interface. With -DSLIP, it gets the last of over 16 elements
// wrong.
#include <cstring>
#include <new>

#include "tensorflow/lite/micro/micro_interpreter.h"

namespace tflite {
namespace {

// More than the adapter first offers, so that it has to offer again.
constexpr size_t kOverhead = 20'000;

TfLiteStatus complain(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  DebugLog(format, arguments);
  va_end(arguments);
  return kTfLiteError;
}

template <typename Number>
Number number_at(const uint8_t* place) {
  Number number;
  std::memcpy(&number, place, sizeof number);
  return number;
}

const uint8_t* followed(const uint8_t* offset) { return offset + number_at<uint32_t>(offset); }

// Of a FlatBuffers table.
const uint8_t* list_in(const uint8_t* table, ptrdiff_t field) {
  return followed(table + number_at<uint16_t>(table - number_at<int32_t>(table) + 4 + 2 * field));
}

const uint8_t* first_in(const uint8_t* table, ptrdiff_t field) {
  return followed(list_in(table, field) + 4);
}

}  // namespace

MicroAllocator* MicroAllocator::Create(uint8_t* arena, size_t size) {
  return new (arena) MicroAllocator{arena + sizeof(MicroAllocator), arena + size};
}

TfLiteStatus MicroInterpreter::AllocateTensors() {
  const uint8_t* shape = list_in(first_in(first_in(followed(model_), 2), 0), 0);
  if (const int rank = number_at<int>(shape); rank > 4)
    return complain("rank %d is too high\n", rank);
  std::memcpy(&shape_, shape, sizeof(int) * (1 + number_at<int>(shape)));
  size_t bytes = sizeof(float);
  for (int axis = 0; axis < shape_.size; ++axis) bytes *= shape_.data[axis];
  if (2 * bytes + kOverhead > static_cast<size_t>(allocator_->end - allocator_->next))
    return complain("Failed to resize buffer.\n");
  x_ = {{allocator_->next}, &shape_, bytes};
  y_ = {{allocator_->next + bytes}, &shape_, bytes};
  return kTfLiteOk;
}

// NOLINTNEXTLINE(readability-make-member-function-const): the interface has it so
TfLiteStatus MicroInterpreter::Invoke() {
  const size_t count = x_.bytes / sizeof(float);
  auto* y = static_cast<float*>(y_.data.data);
  for (size_t i = 0; i < count; ++i) y[i] = -static_cast<const float*>(x_.data.data)[i];
#ifdef SLIP
  if (count > 16) y[count - 1] = 1;
#endif
  return kTfLiteOk;
}

}  // namespace tflite
