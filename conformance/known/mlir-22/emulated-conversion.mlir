// Each half of a wide integer is converted by itself, and their sum is rounded again. The documents have
// uitofp and sitofp round once.
// RUN: mlir-opt --arith-emulate-wide-int %s
// AT: 118027012; 3532038624 gives 1558257249, then 1558257248
func.func @f(%high: i32, %low: i32) -> i32 {
  %h = arith.extui %high : i32 to i64
  %l = arith.extui %low : i32 to i64
  %c = arith.constant 4294967296 : i64
  %m = arith.muli %h, %c : i64
  %x = arith.ori %m, %l : i64
  %y = arith.uitofp %x : i64 to f32
  %r = arith.bitcast %y : f32 to i32
  return %r : i32
}
