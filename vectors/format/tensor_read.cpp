#include <cctype>
#include <charconv>

#include "reference/core/error.h"
#include "reference/core/spelling.h"
#include "reference/core/text.h"
#include "vectors/format/decimal.h"
#include "vectors/format/tensor_json.h"

namespace assay {
namespace {

ElementType read_type(Json json) {
  const std::string_view name = json.string("\"type\"");
  if (const auto type = ElementType::named(name)) return *type;
  std::vector<std::string_view> known{"i8",  "ui8",  "i16",  "ui16", "i32",  "ui32",
                                      "i64", "ui64", "i128", "i1",   "index"};
  for (const FloatFormat& format : kFloatFormats) known.push_back(format.name);
  json.fail(text(unknown_name("type", name, known),
                 " Types are spelled as in MLIR, and integers have at most ",
                 ElementType::kMaxWidth, " bits"));
}

Shape read_shape(Json json) {
  if (json.size("\"shape\"") > kMaxRank) {
    json.fail(text("rank ", json.size("\"shape\""), " is past the limit of ", kMaxRank));
  }
  return read_list(json, "\"shape\"", [](Json extent) {
    return static_cast<std::int64_t>(extent.integer("an extent", 0, kMaxExtent));
  });
}

template <typename Read>
auto read_one_or_list(Json json, Read read) {
  return json.is(JsonKind::array) ? read_list(json, "a list of scales or zero points", read)
                                  : std::vector{read(json)};
}

std::optional<Quantization> read_quantization(Json json) {
  const auto scale = json.find("scale");
  const auto zero_point = json.find("zero_point");
  const auto axis = json.find("axis");
  if (!scale) {
    if (zero_point || axis) json.fail(R"("zero_point" and "axis" need a "scale")");
    return std::nullopt;
  }
  Quantization result;
  result.scales = read_one_or_list(*scale, [](Json one) { return read_float32(one, "a scale"); });
  if (result.scales.empty()) scale->fail("\"scale\" is an empty list");
  result.zero_points = {0};
  if (zero_point) {
    result.zero_points = read_one_or_list(*zero_point, [](Json one) {
      return static_cast<std::int32_t>(one.integer("a zero point", INT32_MIN, INT32_MAX));
    });
  }
  if (result.zero_points.size() == 1) {
    result.zero_points = std::vector(result.scales.size(), result.zero_points[0]);
  }
  if (result.zero_points.size() != result.scales.size()) {
    json.fail(
        text(result.scales.size(), " scales but ", result.zero_points.size(), " zero points"));
  }
  if (axis) result.axis = static_cast<int>(axis->integer("\"axis\"", 0, kMaxRank - 1));
  if (!axis && result.scales.size() > 1) json.fail("several scales need an \"axis\"");
  return result;
}

bool is_word(Json json, std::string_view word) {
  return (json.is(JsonKind::string) || json.is(JsonKind::number)) &&
         same_letters(json.number_text("an element"), word);
}

constexpr std::string_view kOneFlatList =
    "the values are one flat list: in NumPy, x.ravel().tolist()";

// Reads the lanes of one tensor from whichever of "values" and "bits" it has.
class LaneReader {
 public:
  LaneReader(ElementType type, bool as_bits)
      : type_(type), as_bits_(as_bits), what_("an element of " + type.name()) {}

  Bits exact(Json lane) const {
    if (lane.is(JsonKind::array)) lane.fail(text(what_, " is a list, but ", kOneFlatList));
    if (type_.is_float() && (!as_bits_ || is_word(lane, "nan"))) return float_value(lane);
    return as_bits_ ? bits(lane) : integer_value(lane);
  }

  std::optional<Freedom> freedom(Json lane, std::size_t position) const {
    if (is_word(lane, "any")) return Freedom{position, Freedom::Kind::anything};
    if (type_.is_float() && type_.format().canonical_nan() && is_word(lane, "nan")) {
      return Freedom{position, Freedom::Kind::any_nan};
    }
    if (type_.is_float() && lane.is(JsonKind::object)) return interval(lane, position);
    if (!lane.is(JsonKind::array)) return std::nullopt;
    auto choices = read_list(lane, what_, [&](Json choice) { return exact(choice); });
    if (choices.empty()) lane.fail("a list of allowed values is empty");
    return Freedom{position, Freedom::Kind::one_of, std::move(choices)};
  }

 private:
  Freedom interval(Json lane, std::size_t position) const {
    lane.allow_only("key of an interval", {kIntervalKeys[0], kIntervalKeys[1], kIntervalKeys[2]});
    std::vector<Bits> own;
    own.reserve(kIntervalKeys.size());
    for (const std::string_view key : kIntervalKeys) own.push_back(exact(lane.at(key)));
    const FloatFormat& format = type_.format();
    if (format.is_nan(own[1]) || format.is_nan(own[2]) ||
        !format.lies_within(own[0], own[1], own[2]))
      lane.fail(R"(an interval's "value" does not lie between its "low" and its "high")");
    return {position, Freedom::Kind::within, std::move(own)};
  }

  Bits float_value(Json lane) const {
    if (lane.is(JsonKind::null)) {
      lane.fail(text(what_,
                     " is null, which some libraries write for both NaN and infinity: write ",
                     R"("nan", "inf" or "-inf", or give "bits")"));
    }
    const std::string number = lane.number_text(what_);
    if (const std::optional<Bits> code = parse_float(number, type_.format())) return *code;
    lane.fail_wanting(what_, text("a number that the type holds (", hint_on(number), ")"));
  }

  std::string hint_on(const std::string& number) const {
    const std::optional<Bits> single = parse_float(number, kSingle);
    if (!single) return "bit patterns go in \"bits\"";
    if (kSingle.is_nan(*single)) return "it has no NaN";
    if (!type_.format().infinity() && (*single & ~kSingle.sign_mask()) == kSingle.infinity())
      return "it has no infinity";
    return "this is outside its range";
  }

  Bits integer_value(Json lane) const {
    if (type_ == kI1 && lane.is(JsonKind::boolean)) return lane.boolean(what_) ? 1 : 0;
    if (type_.width() > 64 && lane.is(JsonKind::number)) {
      lane.fail("integers past 64 bits go in \"bits\"");
    }
    const auto max = static_cast<__int128>(
        std::min(type_.is_signed() ? type_.mask() >> 1 : type_.mask(), Bits{UINT64_MAX}));
    return lane.integer(what_, type_.is_signed() ? -max - 1 : 0, max) & type_.mask();
  }

  Bits bits(Json lane) const {
    const std::string_view digits = lane.is(JsonKind::string) ? lane.string(what_) : "";
    const auto fail = [&] {
      lane.fail_wanting(what_, text("a string such as \"", hexadecimal(1, type_.width()),
                                    "\" of at most ", type_.width(), " bits"));
    };
    if (digits.size() < 3 || !same_letters(digits.substr(0, 2), "0x")) fail();
    Bits value = 0;
    for (const char& digit : digits.substr(2)) {
      unsigned nibble = 0;
      const bool is_digit = std::from_chars(&digit, &digit + 1, nibble, 16).ec == std::errc{};
      if (!is_digit || value >> (ElementType::kMaxWidth - 4) != 0) fail();
      value = value << 4 | nibble;
    }
    if (value > type_.mask()) fail();
    return value;
  }

  ElementType type_;
  bool as_bits_;
  std::string what_;
};

struct Unfilled {
  Tensor tensor;
  Json lanes;
  LaneReader reader;
};

Unfilled read_all_but_lanes(Json json) {
  json.allow_only("tensor key",
                  {"type", "shape", "scale", "zero_point", "axis", "constant", "values", "bits"});
  const ElementType type = read_type(json.at("type"));
  const Shape shape = read_shape(json.at("shape"));
  const auto bits = json.find("bits");
  if (bits && json.find("values")) json.fail(R"(give "values" or "bits", not both)");
  const Json lanes = bits ? *bits : json.at("values");
  if (!lanes.is(JsonKind::array)) lanes.fail(kOneFlatList);
  // Checked before anything is allocated, since a shape can lie.
  const std::size_t given = lanes.size(bits ? "\"bits\"" : "\"values\"");
  if (given != element_count(shape)) {
    bool is_nested = false;
    lanes.for_each("the elements", [&](Json lane) { is_nested |= lane.is(JsonKind::array); });
    lanes.fail(text("shape ", shape, " does not match the ", given, " values given",
                    is_nested ? text("; ", kOneFlatList) : ""));
  }
  const std::optional<Quantization> quantization = read_quantization(json);
  const auto constant = json.find("constant");
  const bool is_constant = constant && constant->boolean("\"constant\"");
  try {
    Tensor tensor(type, shape, quantization);
    tensor.constant = is_constant;
    return {std::move(tensor), lanes, LaneReader(type, bits.has_value())};
  } catch (const Error& past_limit) {
    json.fail(past_limit.what());
  }
}

}  // namespace

float read_float32(Json json, std::string_view what) {
  const std::optional<Bits> code = parse_float(json.number_text(what), kSingle);
  if (!code) json.fail_wanting(what, "a number");
  return std::bit_cast<float>(static_cast<std::uint32_t>(*code));
}

Tensor read_tensor(Json json) {
  Unfilled read = read_all_but_lanes(json);
  std::size_t position = 0;
  read.lanes.for_each("the elements", [&](Json lane) {
    read.tensor.set_bits(position++, read.reader.exact(lane));
  });
  return std::move(read.tensor);
}

ExpectedTensor read_expected_tensor(Json json) {
  Unfilled read = read_all_but_lanes(json);
  std::vector<Freedom> freedoms;
  std::size_t position = 0;
  read.lanes.for_each("the elements", [&](Json lane) {
    if (auto freedom = read.reader.freedom(lane, position)) {
      if (freedoms.size() == kMaxFreeLanes) lane.fail(ExpectedTensor::kTooManyFreeLanes);
      freedoms.push_back(std::move(*freedom));
    } else {
      read.tensor.set_bits(position, read.reader.exact(lane));
    }
    ++position;
  });
  ExpectedTensor expected(std::move(read.tensor));
  for (Freedom& freedom : freedoms) expected.allow(std::move(freedom));
  return expected;
}

void require_bits_of_nans(Json json, const ExpectedTensor& expected) {
  const ElementType type = expected.tensor().type();
  if (!type.is_float()) return;
  const Unfilled read = read_all_but_lanes(json);
  if (read.tensor.type() != type || read.tensor.shape() != expected.tensor().shape()) return;
  std::size_t position = 0;
  read.lanes.for_each("the elements", [&](Json lane) {
    if (lane.is(JsonKind::number) && is_word(lane, "nan") &&
        type.format().is_nan(expected.tensor().bits(position)) &&
        !expected.allows(position, read.reader.exact(lane))) {
      lane.fail(
          text("element ", position, " must be ", expected.describe_lane(position),
               R"(, and NaN does not say which NaN it is. Give "bits" in place of "values": )",
               "in NumPy, [hex(n) for n in x.view(f\"u{x.itemsize}\").flat]"));
    }
    ++position;
  });
}

OutputDeclaration read_declaration(Json json) {
  json.allow_only("key of a declared output", {"type", "shape", "scale", "zero_point", "axis"});
  OutputDeclaration declaration{read_type(json.at("type")), read_quantization(json)};
  if (const auto shape = json.find("shape")) declaration.shape = read_shape(*shape);
  return declaration;
}

}  // namespace assay
