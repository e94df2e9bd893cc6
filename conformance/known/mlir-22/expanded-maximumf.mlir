// maximumf and minimumf become a comparison, to which the two zeros are equal. The documents say that -0 is
// below +0.
// RUN: mlir-opt --arith-expand %s
// AT: 0.0; -0.0 gives 0, then -2147483648
func.func @f(%x: f32, %y: f32) -> i32 {
  %m = arith.maximumf %x, %y : f32
  %r = arith.bitcast %m : f32 to i32
  return %r : i32
}
