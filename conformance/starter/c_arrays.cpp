// Cases as C arrays, with a runner on the part of the kit that calls kernels.
#include "conformance/starter/c_arrays.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "conformance/link/packing.h"
#include "conformance/link/request.h"
#include "conformance/score/catching.h"
#include "conformance/starter/templates.h"
#include "reference/frame/op.h"
#include "reports/record/verdict.h"

namespace assay {
namespace {

// Flash on a 32-bit Arm or RISC-V at -Os or -O2. A test holds the export to its budget.
constexpr std::size_t kRunnerBytes = 8704;
constexpr std::size_t kDecoderBytes =
    256;  // on average; the runner's share has room for a large one
constexpr std::size_t kTableAndPaddingBytes = 32;
constexpr std::size_t kBytesForAnInput = 4;
constexpr std::size_t kBytesForAnOutput = 20;
constexpr std::size_t kLargestArena = 8192;
constexpr std::size_t kOverwritableBits = 3;  // of an assay_stored_case

std::string c_string(std::string_view id) {
  std::string quoted = "\"";
  for (const char c : id) {
    const bool is_plain = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?';
    quoted += is_plain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<std::uint8_t>(c));
  }
  return quoted + '"';
}

std::string c_array(const std::string& type, const std::string& name,
                    std::vector<std::string> items) {
  constexpr std::size_t kWidth = 96;
  if (items.empty()) items.emplace_back("0");
  std::string array = fmt::format("static const {} {}[] = {{", type, name);
  std::size_t column = kWidth;
  for (const std::string& item : items) {
    if (column + item.size() + 2 > kWidth) {
      array += "\n   ";
      column = 3;
    }
    array += " " + item + ",";
    column += item.size() + 2;
  }
  return array + "\n};\n";
}

std::string c_bytes(const std::string& name, std::string_view bytes) {
  std::vector<std::string> items;
  for (const char byte : bytes) items.push_back(text(static_cast<std::uint8_t>(byte)));
  return c_array("uint8_t", name, items);
}

std::string c_lanes(const std::string& name, const Tensor& tensor) {
  const ElementType type = tensor.type();
  if (type.bytes() > 8)
    return c_bytes(name,
                   {reinterpret_cast<const char*>(tensor.bytes().data()), tensor.bytes().size()});
  const bool is_signed = !type.is_float() && type.is_signed() && type.width() <= 32 &&
                         type.width() % 8 == 0 && type.width() != 24;
  std::vector<std::string> items(tensor.size());
  for (std::size_t lane = 0; lane < items.size(); ++lane)
    items[lane] =
        is_signed ? text(tensor.integer(lane)) : hexadecimal(tensor.bits(lane), type.width());
  return c_array(text(is_signed ? "int" : "uint", 8 * type.bytes(), "_t"), name, items);
}

// The runner knows exact lanes, free ones, and NaNs of IEEE's layout. Where a format has only one
// NaN, that is exact.
bool has_ieee_nans(ElementType type) {
  return type.is_float() && type.format().non_finite == NonFinite::ieee &&
         type.width() == static_cast<int>(8 * type.bytes());
}

bool runner_can_judge(const ExpectedTensor& expected) {
  const ElementType type = expected.tensor().type();
  return std::ranges::all_of(expected.freedoms(), [&](const Freedom& freedom) {
    if (freedom.kind != Freedom::Kind::any_nan) return freedom.kind == Freedom::Kind::anything;
    return has_ieee_nans(type) || type.format().exponent_only ||
           type.format().non_finite == NonFinite::nan_is_negative_zero;
  });
}

// Empty if no lane is free.
std::string free_lane_bits(const ExpectedTensor& expected) {
  std::string bits;
  for (const Freedom& freedom : expected.freedoms()) {
    if (freedom.kind != Freedom::Kind::anything) continue;
    bits.resize((expected.tensor().size() + 7) / 8);
    bits[freedom.lane / 8] = static_cast<char>(bits[freedom.lane / 8] | 1 << freedom.lane % 8);
  }
  return bits;
}

const ExpectedOutputs& outputs_of(const Golden& golden) {
  return std::get<ExpectedOutputs>(golden.expected);
}

std::optional<std::string> request_of(const Golden& golden, std::size_t largest_arena) {
  const Case& test = golden.test;
  const auto* outputs = std::get_if<ExpectedOutputs>(&golden.expected);
  if (!outputs || outputs->size() != test.output_count() || !is_worth_its_bytes(golden, {}) ||
      test.inputs.empty() || !test.op->has_answer(test) || !test.op->prepare ||
      !std::ranges::all_of(*outputs, runner_can_judge) || memory_needed(golden) > largest_arena) {
    return std::nullopt;
  }
  const std::optional<Prepared> prepared = test.op->prepare(test, golden.profile);
  if (!prepared) return std::nullopt;
  std::string request = encode_without_data(golden, *prepared);
  return request.size() <= UINT16_MAX ? std::optional(std::move(request)) : std::nullopt;
}

class CArrays final : public Exporter {
  std::size_t fixed_bytes() const override { return kRunnerBytes; }
  void lift_memory_limit() override { largest_arena_ = SIZE_MAX; }

  std::optional<std::size_t> bytes_for(const Golden& golden) const override {
    const std::optional<std::string> request = request_of(golden, largest_arena_);
    if (!request) return std::nullopt;
    std::size_t bytes = kTableAndPaddingBytes + golden.test.id.size() + request->size();
    for (const ExpectedTensor& output : outputs_of(golden))
      bytes += kBytesForAnOutput + output.tensor().bytes().size() + free_lane_bits(output).size();
    for (std::size_t i = 0; i < golden.test.inputs.size(); ++i) {
      const std::size_t size = golden.test.input(i) ? golden.test.input(i)->bytes().size() : 0;
      bytes += kBytesForAnInput + (is_packed(golden.test, i) ? (size + 1) / 2 : size);
    }
    return bytes;
  }

  bool add(const Golden& golden, VectorWriter& /*out*/) override {
    const std::optional<std::string> request = request_of(golden, largest_arena_);
    if (!request) return false;
    const Case& test = golden.test;
    const std::string name = text("case", count_++, "_");
    std::vector<std::string> inputs;
    arrays_ += "\n" + c_bytes(name + "request", *request);
    for (std::size_t i = 0; i < test.inputs.size(); ++i) inputs.push_back(add_input(name, test, i));
    std::vector<std::string> outputs;
    for (const ExpectedTensor& output : outputs_of(golden))
      outputs.push_back(add_output(name, outputs.empty() ? "" : text(outputs.size()), output));
    arrays_ += c_array("void* const", name + "inputs", inputs);
    arrays_ += c_array("assay_stored_output", name + "outputs", outputs);
    unsigned overwritable = 0;
    for (const std::size_t input : overwritable_inputs(golden)) {
      if (input < kOverwritableBits) overwritable |= 1U << input;
    }
    table_ += fmt::format(
        "    {{{0}, {1}, {2}request, {2}inputs, {2}outputs, {3}, {4}, {5}, {6}, {7}}},\n",
        c_string(test.id), c_string(test.type_name()), name, request->size(),
        golden.level == Level::extended, golden.level == Level::disputed, overwritable,
        is_opt_in(*test.op, test.type_name()));
    ops_.insert(test.op->name);
    arena_ = std::max(arena_, memory_needed(golden));
    return true;
  }

  // Gives the pointer to its data.
  std::string add_input(const std::string& name, const Case& test, std::size_t position) {
    const Tensor* input = test.input(position);
    if (!input) return "NULL";
    std::string array = name + test.op->input_name(position);
    arrays_ +=
        is_packed(test, position) ? c_bytes(array, packed_bytes(*input)) : c_lanes(array, *input);
    return array;
  }

  // Gives its assay_stored_output.
  std::string add_output(const std::string& name, const std::string& number,
                         const ExpectedTensor& expected) {
    const std::string lanes = text(name, "expected", number);
    const std::string free = text(name, "free", number);
    arrays_ += c_lanes(lanes, expected.tensor());
    const std::string free_lanes = free_lane_bits(expected);
    if (!free_lanes.empty()) arrays_ += c_bytes(free, free_lanes);
    const ElementType type = expected.tensor().type();
    const bool frees_nans = has_ieee_nans(type) && !expected.freedoms().empty();
    return fmt::format("{{{}, {}, {}, {}}}", lanes, free_lanes.empty() ? "NULL" : free,
                       expected.tensor().size(), frees_nans ? type.format().fraction_bits : 0);
  }

  void finish(VectorWriter& out) override {
    Amalgam amalgam;
    std::string headers = amalgam.of_kit({"include/assay/kit.h"});
    for (const std::string_view op : ops_) headers += amalgam.of_kit(decoder_header(op));
    std::string kit =
        amalgam.of_kit({"src/arena.c", "src/fields.c", "src/tensors.c", "src/buffers.c",
                        "src/call.c", "src/convention.c", "src/meter.c", "src/stored.c"});
    for (const std::string_view op : ops_) kit += amalgam.of_kit(decoder_source(op));
    out.append("assay_selftest.h",
               fill_template("selftest.h.in", {{"HEADERS", headers}, {"ARENA", text(arena_)}}), 0);
    out.append(
        "assay_selftest.c",
        fill_template("selftest.c.in", {{"KIT", kit}, {"ARRAYS", arrays_}, {"CASES", table_}}),
        count_);
  }

  std::size_t largest_arena_ = kLargestArena;
  std::size_t count_ = 0;
  std::size_t arena_ = 0;
  std::string arrays_;
  std::string table_;
  std::set<std::string_view> ops_;
};

}  // namespace

std::unique_ptr<Exporter> c_exporter() { return std::make_unique<CArrays>(); }

std::size_t decoder_bytes(const OpDescriptor& op) {
  return op.declared && !op.declared->parameters.empty() ? kDecoderBytes : 0;
}

}  // namespace assay
