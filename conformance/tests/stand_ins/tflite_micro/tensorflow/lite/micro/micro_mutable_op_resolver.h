// As much of TFLite Micro's interface as the adapter uses.
#pragma once

namespace tflite {

class MicroOpResolver {};

template <int capacity>
class MicroMutableOpResolver : public MicroOpResolver {
 public:
  int GetRegistrationLength() const { return added_; }
#define ADD(name) \
  void Add##name() { ++added_; }
#include "builtins.inc"
#undef ADD

 private:
  int added_ = 0;
};

}  // namespace tflite
