// As much of TFLite Micro's interface as the adapter uses.
#pragma once

#include <cstdarg>
#include <cstddef>
#include <cstdint>

#include "micro_mutable_op_resolver.h"

extern "C" void DebugLog(const char* format, va_list arguments);

enum TfLiteStatus { kTfLiteOk, kTfLiteError };

struct TfLiteIntArray {
  int size;
  int data[8];  // NOLINT(modernize-avoid-c-arrays): the adapter takes it for a pointer
};

struct TfLiteTensor {
  struct {
    void* data;
  } data;
  TfLiteIntArray* dims;
  size_t bytes;
};

namespace tflite {

inline const uint8_t* GetModel(const void* file) { return static_cast<const uint8_t*>(file); }

struct MicroAllocator {
  static MicroAllocator* Create(uint8_t* arena, size_t size);

  uint8_t* next;
  uint8_t* end;
};

struct MicroResourceVariables {
  static MicroResourceVariables* Create(MicroAllocator* /*allocator*/, int /*count*/) {
    return nullptr;
  }
};

// It takes every model for one NEG of f32.
class MicroInterpreter {
 public:
  MicroInterpreter(const uint8_t* model, const MicroOpResolver& /*ops*/, MicroAllocator* allocator,
                   MicroResourceVariables* /*variables*/)
      : model_(model), allocator_(allocator) {}

  TfLiteStatus AllocateTensors();
  TfLiteStatus Invoke();
  size_t inputs_size() const { return operands_; }
  size_t outputs_size() const { return operands_; }
  TfLiteTensor* input(size_t /*position*/) { return &x_; }
  TfLiteTensor* output(size_t /*position*/) { return &y_; }

 private:
  size_t operands_ = 1;
  const uint8_t* model_;
  MicroAllocator* allocator_;
  TfLiteIntArray shape_{};
  TfLiteTensor x_{};
  TfLiteTensor y_{};
};

}  // namespace tflite
