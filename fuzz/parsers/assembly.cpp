#include "conformance/machine/builtins.h"
#include "fuzz/parsers/parsers.h"
#include "reference/core/error.h"

namespace assay::parsers {
namespace {

// $0 and $1 are results, $2 is a pointer to 64 bytes, $3 is 19, and $4 and $5 are unknown.
void read_assembly(const std::string& input) {
  constexpr int kWord = 32;
  exact::Graph graph;
  machine::State state(graph, kWord, {}, {});
  const auto unknown = [&](int width) {
    return machine::Bits(graph.variable(exact::signed_range(width)), width);
  };
  const machine::Bits buffer = state.allocate({"a buffer"}, 64);
  state.fill(buffer, unknown(8), 64);
  const llvm_ir::Instruction statement{
      .opcode = llvm_ir::Opcode::assembly, .text = input, .constraints = "=r,=r,r,r,r,1"};
  try {
    run_assembly(
        statement,
        machine::Call{
            state, {buffer, {19, kWord}, unknown(kWord), unknown(kWord)}, {}, {2 * kWord}});
  } catch (const machine::Unmodelled& unmodelled) {
    throw Error(unmodelled.what);
  } catch (const machine::Split&) {
    throw Error("it depends on the data");
  } catch (const exact::TooLarge&) {
    throw Error("it has too many terms");
  }
}

std::vector<std::string> sample_assembly() {
  return {"smlad $0, $4, $5, $3", "sxtab16 $0, $4, $5, ror #8; pkhbt $1, $0, $4, lsl #16",
          "mov $0, #0\n.p2align 2\nwlstp.8 lr, $3, 1f\n2: vldrb.8 q0, [$2], #16\n"
          "vaddva.s8 $0, q0\nvmladava.s8 $1, q0, q0\nletp lr, 2b\n1:",
          "vdup.16 q1, $4\ndlstp.16 lr, $3\n2: vstrb.16 q1, [$2], #8\nletp lr, 2b"};
}

}  // namespace

Parser assembly() { return {"assembly", read_assembly, sample_assembly}; }

}  // namespace assay::parsers
