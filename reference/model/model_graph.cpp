#include "reference/model/model_graph.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <map>
#include "reference/core/error.h"
#include "reference/core/text.h"
#include "reference/model/code_names.h"

namespace assay {
namespace {

// The positions of the fields, table by table.
namespace of_model {
enum { version, kinds, graphs, description, buffers, metadata_buffers, metadata, signatures };
}
namespace of_kind {
enum { short_code, custom_name, version, code };
}
namespace of_buffer {
enum { bytes, offset, size };
}
namespace of_metadata {
enum { name, buffer };
}
namespace of_graph {
enum { tensors, inputs, outputs, operators, name, layout };
}
namespace of_tensor {
enum { shape, type, buffer, name, quantization, is_state, sparsity, signature, has_rank };
constexpr int kStorage = 10;  // TFLite's external buffer, and Circle's compression
}  // namespace of_tensor
namespace of_quantization {
enum { min, max, scales, zero_points, details_type, details, axis };
}
namespace of_operator {
enum { kind, inputs, outputs, options_type, options, custom_options };
}

constexpr int kCustomCode = 32;
constexpr std::size_t kLongestName = 200;
constexpr std::size_t kMostOperators = 65536;

std::string shortened(std::string_view name) {
  return text(name.substr(0, kLongestName), name.size() > kLongestName ? "..." : "");
}

const ModelFormat& format_of(std::string_view file) {
  constexpr std::size_t kHeader = 8;
  if (file.empty()) throw Error("is empty");
  if (file.size() < kHeader) throw Error(text("is too short for a model: ", file.size(), " bytes"));
  for (const ModelFormat& format : kModelFormats) {
    if (file.substr(4, 4) == format.identifier) return format;
  }
  throw Error(text("is no TFLite or Circle model: its bytes 4 to 7 are not ", kTflite.identifier,
                   " or ", kCircle.identifier));
}

void check_index(const FlatTable& user, std::string_view noun, std::int64_t index,
                 std::size_t count) {
  if (index >= 0 && std::cmp_less(index, count)) return;
  throw Error(text("is damaged: ", user.name(), " refers to ", noun, " ", index, ", of ", count));
}

struct Kind {
  int code;
  std::string name;
};

Kind read_kind(const FlatTable& kind) {
  // Old files have only the short code, and there Circle's own ops are negative.
  const int short_code{kind.scalar<std::int8_t>(of_kind::short_code)};
  const auto long_code = kind.scalar<std::int32_t>(of_kind::code);
  const bool is_negative = short_code < 0 || long_code < 0;
  const int code = is_negative ? std::min(short_code, long_code) : std::max(short_code, long_code);
  const std::string_view custom = kind.string(of_kind::custom_name);
  return {code, code == kCustomCode ? "custom op " + shortened(custom) : builtin_name(code)};
}

// A large model keeps its data after the FlatBuffer. An offset of 1 is a writer's placeholder.
std::string_view read_buffer(const FlatTable& buffer, std::string_view file) {
  const std::string_view within = buffer.bytes(of_buffer::bytes);
  const auto offset = buffer.scalar<std::uint64_t>(of_buffer::offset);
  const auto size = buffer.scalar<std::uint64_t>(of_buffer::size);
  if (offset <= 1) return within;
  if (offset > file.size() || size > file.size() - offset) {
    throw Error(text("is cut short or damaged: ", buffer.name(), " has ", size, " bytes at offset ",
                     offset, ", but the file has ", file.size()));
  }
  return within.empty() ? file.substr(offset, size) : within;
}

// Nothing if it does not fit the tensor. Converters have written such for biases, which no kernel
// reads; an op that needs the scales then gives no answer.
std::optional<Quantization> read_quantization(const FlatTable& table, const Shape& shape) {
  table.bytes(of_quantization::min, sizeof(float));
  table.bytes(of_quantization::max, sizeof(float));
  Quantization result{table.list<float>(of_quantization::scales), {}, {}};
  const std::size_t count = result.scales.size();
  for (const std::int64_t zero_point : table.list<std::int64_t>(of_quantization::zero_points)) {
    if (zero_point < INT32_MIN || zero_point > INT32_MAX) return std::nullopt;
    result.zero_points.push_back(static_cast<std::int32_t>(zero_point));
  }
  if (result.zero_points.size() <= 1)
    result.zero_points = std::vector(count, result.zero_points.empty() ? 0 : result.zero_points[0]);
  if (count == 0 || result.zero_points.size() != count ||
      !std::ranges::all_of(result.scales, [](float scale) { return std::isfinite(scale); })) {
    return std::nullopt;
  }
  if (count == 1) return result;
  const auto axis = table.scalar<std::int32_t>(of_quantization::axis);
  if (axis < 0 || axis >= std::ssize(shape) || shape[axis] != std::ssize(result.scales))
    return std::nullopt;
  result.axis = axis;
  return result;
}

void name_variables(ModelGraph& graph) {
  constexpr int kHandleOptions = 111;
  enum { container, shared_name };
  for (const GraphOperator& node : graph.operators) {
    if (node.code != GraphOperator::kVarHandle || node.options_type != kHandleOptions ||
        !node.options || node.outputs.size() != 1 || node.outputs[0] == GraphOperator::kAbsent)
      continue;
    const std::string_view place = node.options->string(container);
    graph.tensors[node.outputs[0]].variable =
        text(place.size(), " ", place, node.options->string(shared_name));
  }
}

class GraphReader {
 public:
  GraphReader(const FlatTable& model, std::string_view file, bool is_circle)
      : is_circle_(is_circle) {
    for (const FlatTable& kind : model.tables(of_model::kinds, "operator code"))
      kinds_.push_back(read_kind(kind));
    for (const FlatTable& buffer : model.tables(of_model::buffers, "buffer"))
      buffers_.push_back(read_buffer(buffer, file));
    for (const FlatTable& entry : model.tables(of_model::metadata, "metadata")) {
      if (entry.string(of_metadata::name) != "COMPRESSION_METADATA" || !lookups_.empty()) continue;
      const auto buffer = entry.scalar<std::uint32_t>(of_metadata::buffer);
      check_index(entry, "buffer", buffer, buffers_.size());
      lookups_ = read_lookup_tables(buffers_[buffer], buffers_);
    }
  }

  ModelGraph read(const FlatTable& table, std::size_t number) const {
    ModelGraph graph;
    table.string(of_graph::name);
    const LookupTables lookups = number < lookups_.size() ? lookups_[number] : LookupTables{};
    for (const FlatTable& tensor : table.tables(of_graph::tensors, "tensor")) {
      const auto lookup = lookups.find(static_cast<std::int32_t>(graph.tensors.size()));
      graph.tensors.push_back(
          read_tensor(tensor, lookup == lookups.end() ? nullptr : &lookup->second));
    }
    const std::size_t count = graph.tensors.size();
    for (const auto& [index, lookup] : lookups) {
      if (index < 0 || std::cmp_greater_equal(index, count))
        throw Error(
            text("is damaged: the compression metadata refers to tensor ", index, ", of ", count));
    }
    if (is_circle_ && table.scalar<std::uint8_t>(of_graph::layout) != 0) {
      for (GraphTensor& tensor : graph.tensors) {
        if (tensor.shape.size() == 4) tensor.obstacle = "has its channels first";
      }
    }
    graph.outputs = tensor_indices(table, of_graph::outputs, count);
    std::erase(graph.outputs, GraphOperator::kAbsent);
    graph.inputs = tensor_indices(table, of_graph::inputs, count);
    std::erase_if(graph.inputs, [&](std::int32_t index) {
      return index == GraphOperator::kAbsent || !graph.tensors[index].data.empty();
    });
    for (const FlatTable& one : table.tables(of_graph::operators, "operator"))
      graph.operators.push_back(read_operator(one, count));
    if (graph.operators.size() > kMostOperators)
      throw Error(text("is past the limit of ", kMostOperators, " layers"));
    graph.own_operators = graph.operators.size();
    name_variables(graph);
    return graph;
  }

 private:
  static std::vector<std::int32_t> tensor_indices(const FlatTable& table, int field,
                                                  std::size_t count) {
    std::vector<std::int32_t> indices = table.list<std::int32_t>(field);
    for (const std::int32_t index : indices) {
      if (index != GraphOperator::kAbsent) check_index(table, "tensor", index, count);
    }
    return indices;
  }

  GraphOperator read_operator(const FlatTable& table, std::size_t tensors) const {
    const auto kind = table.scalar<std::uint32_t>(of_operator::kind);
    check_index(table, "operator code", kind, kinds_.size());
    table.bytes(of_operator::custom_options);
    return {kinds_[kind].code,
            kinds_[kind].name,
            tensor_indices(table, of_operator::inputs, tensors),
            tensor_indices(table, of_operator::outputs, tensors),
            table.scalar<std::uint8_t>(of_operator::options_type),
            table.table(of_operator::options, "table of options")};
  }

  std::string obstacle_in(const FlatTable& table, const GraphTensor& tensor) const {
    if (!tensor.type) return "has a type that assay lacks";
    if (table.table(of_tensor::sparsity, "sparsity")) return "is sparse";
    if (is_circle_ && table.scalar<std::uint8_t>(of_tensor::kStorage) != 0) return "is compressed";
    if (!is_circle_ && table.scalar<std::uint32_t>(of_tensor::kStorage) != 0)
      return "is kept in another file";
    const bool is_open = std::ranges::any_of(tensor.shape, [](std::int64_t n) { return n < 0; });
    return is_open && tensor.data.empty() ? "has an unknown extent" : "";
  }

  static void check_size(const FlatTable& table, const GraphTensor& tensor) {
    if (std::ranges::all_of(tensor.shape, [](std::int64_t extent) { return extent > 0; })) {
      const std::size_t lanes = element_count(tensor.shape);
      const std::size_t units = tensor.type == kI4 ? lanes - lanes / 2 : lanes;
      const std::size_t unit = tensor.type->bytes();
      if (tensor.data.size() % unit == 0 && tensor.data.size() / unit == units) return;
    }
    throw Error(text("is damaged: ", table.name(), " is ", tensor.describe_type(),
                     ", but its buffer has ", tensor.data.size(), " bytes"));
  }

  // The channels are those of the file, even if the quantization is of no use.
  static LookupTable fitted(LookupTable lookup, const FlatTable& table, const GraphTensor& tensor) {
    const Shape& shape = tensor.shape;
    if (std::ranges::any_of(shape, [](std::int64_t extent) { return extent <= 0; }) ||
        element_count(shape) > tensor.data.size() * 8 / lookup.index_bits) {
      throw Error(text("is damaged: ", table.name(), " is ", tensor.describe_type(),
                       " in indices of ", lookup.index_bits, " bits, but its buffer has ",
                       tensor.data.size(), " bytes"));
    }
    const auto quantization = table.table(of_tensor::quantization, "quantization");
    const std::size_t scales =
        quantization
            ? quantization->bytes(of_quantization::scales, sizeof(float)).size() / sizeof(float)
            : 0;
    if (scales <= 1) return lookup;
    const auto axis = quantization->scalar<std::int32_t>(of_quantization::axis);
    if (axis < 0 || axis >= std::ssize(shape) || std::cmp_not_equal(shape[axis], scales)) {
      throw Error(text("is damaged: ", table.name(), " is ", tensor.describe_type(), ", but has ",
                       scales, " tables of values for axis ", axis));
    }
    lookup.channels = scales;
    lookup.lanes_in_a_run = element_count({shape.begin() + axis + 1, shape.end()});
    return lookup;
  }

  GraphTensor read_tensor(const FlatTable& table, const LookupTable* lookup) const {
    const std::vector<std::int32_t> extents = table.list<std::int32_t>(of_tensor::shape);
    if (extents.size() > kMaxRank) {
      throw Error(
          text(table.name(), " has rank ", extents.size(), ", past the limit of ", kMaxRank));
    }
    table.bytes(of_tensor::signature, sizeof(std::int32_t));
    const std::string type = tensor_type_name(table.scalar<std::int8_t>(of_tensor::type));
    GraphTensor tensor{shortened(table.string(of_tensor::name)), type, ElementType::named(type),
                       Shape(extents.begin(), extents.end()),
                       !extents.empty() || table.scalar<std::uint8_t>(of_tensor::has_rank) != 0};
    // Buffer 0 stands for none, even in a file that has no buffers.
    if (const auto buffer = table.scalar<std::uint32_t>(of_tensor::buffer); buffer != 0) {
      check_index(table, "buffer", buffer, buffers_.size());
      tensor.data = buffers_[buffer];
    }
    tensor.is_state = table.scalar<std::uint8_t>(of_tensor::is_state) != 0;
    tensor.obstacle = obstacle_in(table, tensor);
    if (lookup && tensor.type == kI4) tensor.obstacle = "is both packed and compressed";
    if (const auto quantization = table.table(of_tensor::quantization, "quantization")) {
      tensor.quantization = read_quantization(*quantization, tensor.shape);
      if (quantization->scalar<std::uint8_t>(of_quantization::details_type) != 0)
        tensor.obstacle = "has a kind of quantization that assay lacks";
    }
    if (!tensor.obstacle.empty()) return tensor;
    if (lookup) {
      tensor.lookup = fitted(*lookup, table, tensor);
    } else if (!tensor.data.empty()) {
      check_size(table, tensor);
    }
    return tensor;
  }

  bool is_circle_;
  std::vector<Kind> kinds_;
  std::vector<std::string_view> buffers_;
  std::vector<LookupTables> lookups_;  // by subgraph
};

// No case needs most of these, but a file that is cut there is not the user's whole model.
void read_annotations(const FlatTable& model, ModelGraph& first) {
  enum { inputs, outputs, key, retired, subgraph };
  enum { name, tensor };
  model.string(of_model::description);
  model.bytes(of_model::metadata_buffers, sizeof(std::int32_t));
  for (const FlatTable& signature : model.tables(of_model::signatures, "signature")) {
    signature.string(key);
    for (const FlatTable& entry : signature.tables(outputs, "signature entry")) entry.string(name);
    for (const FlatTable& entry : signature.tables(inputs, "signature entry")) {
      const std::string own = shortened(entry.string(name));
      const auto index = entry.scalar<std::uint32_t>(tensor);
      if (signature.scalar<std::uint32_t>(subgraph) == 0 && index < first.tensors.size())
        first.tensors[index].signature_name = own;
    }
  }
}

// Its tensors and operators join those of the first subgraph.
Subgraph take_in(ModelGraph& first, ModelGraph called) {
  const auto offset = static_cast<std::int32_t>(first.tensors.size());
  const auto moved = [offset](std::vector<std::int32_t> indices) {
    for (std::int32_t& index : indices) index += index == GraphOperator::kAbsent ? 0 : offset;
    return indices;
  };
  const Subgraph own{moved(called.inputs), moved(called.outputs), first.operators.size(),
                     called.operators.size()};
  std::ranges::move(called.tensors, std::back_inserter(first.tensors));
  for (GraphOperator& node : called.operators) {
    node.inputs = moved(node.inputs);
    node.outputs = moved(node.outputs);
    first.operators.push_back(std::move(node));
  }
  if (first.operators.size() > kMostOperators)
    throw Error(text("is past the limit of ", kMostOperators, " layers"));
  return own;
}

std::vector<std::size_t> subgraphs_named_by(const GraphOperator& node) {
  // The type of each op's options, which hold nothing but these numbers.
  static const std::map<int, int> kTables{
      {GraphOperator::kIf, 92}, {GraphOperator::kWhile, 93}, {GraphOperator::kCallOnce, 103}};
  if (!node.runs_subgraphs() || node.options_type != kTables.at(node.code) || !node.options)
    return {};
  std::vector<std::size_t> numbers{node.options->scalar<std::uint32_t>(0)};
  if (node.code != GraphOperator::kCallOnce)
    numbers.push_back(node.options->scalar<std::uint32_t>(1));
  return numbers;
}

}  // namespace

std::string GraphTensor::describe_type() const { return text(type_name, shape); }

ModelGraph read_graph(std::string_view file) {
  const ModelFormat& format = format_of(file);
  const bool is_circle = format.name == kCircle.name;
  const FlatTable model = FlatTable::root(file, "the root table");
  // Circle's writers do not agree on a version.
  const auto version = model.scalar<std::uint32_t>(of_model::version);
  if (!is_circle && version != format.version)
    throw Error(text("has schema version ", version, ", and assay reads ", format.version));
  const GraphReader reader(model, file, is_circle);
  const std::vector<FlatTable> graphs = model.tables(of_model::graphs, "subgraph");
  if (graphs.empty()) throw Error("has no subgraph");
  ModelGraph first = reader.read(graphs[0], 0);
  first.format = &format;
  read_annotations(model, first);
  std::map<std::size_t, ModelGraph> others;
  for (std::size_t number = 1; number < graphs.size(); ++number)
    others.emplace(number, reader.read(graphs[number], number));
  // The list grows as the operators of each subgraph that is called join it.
  for (std::size_t i = 0; i < first.operators.size(); ++i) {
    first.operators[i].calls = subgraphs_named_by(first.operators[i]);
    for (const std::size_t number : std::vector(first.operators[i].calls)) {
      if (auto other = others.extract(number))
        first.called.emplace(number, take_in(first, std::move(other.mapped())));
    }
  }
  first.further_subgraphs = others.size();
  return first;
}

}  // namespace assay
