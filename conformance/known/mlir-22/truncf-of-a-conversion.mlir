// A conversion to a float and a truncf become one conversion. The documents have each of the two round, and
// rounding once differs.
// RUN: mlir-opt --canonicalize %s
// AT: 1152921573326323713 gives 1568669696, then 1568669697
func.func @f(%x: i64) -> i32 {
  %a = arith.sitofp %x : i64 to f64
  %b = arith.truncf %a : f64 to f32
  %r = arith.bitcast %b : f32 to i32
  return %r : i32
}
