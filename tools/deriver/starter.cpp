#include "tools/deriver/starter.h"

#include "reference/core/concatenate.h"
#include "reference/interpreter/example.h"
#include "reference/interpreter/interpreter.h"
#include "reference/patterns/gather.h"
#include "tools/deriver/c_steps.h"
#include "tools/deriver/window_loops.h"
#include "tools/deriver/words.h"

namespace assay::derive {
using namespace frame;
namespace {

// What a starter is made from.
struct Subject {
  const OpDescriptor& op;
  const Form& form;
  const Case& example;
  const Computation& computation;
  const ParameterStruct& parameters;
};

// What a pattern makes of it.
struct Kernel {
  void take(std::string parameter, std::string argument) {
    signature.push_back(std::move(parameter));
    arguments.push_back(std::move(argument));
  }

  std::string definitions;
  std::string loop;
  Words signature;  // of my_kernel, after the parameters
  Words arguments;  // in them, y is the output
  std::string types;
  Words limits;
};

bool reads(const Program& program, const Input& input) {
  const std::vector<bool> needed = program.needed_by({program.result});
  for (NodeId id = 0; id < program.size(); ++id) {
    const bool is_read =
        program[id].operation == Operation::element || program[id].operation == Operation::term;
    if (needed[id] && is_read && program[id].source == input.position) return true;
  }
  return false;
}

std::string data_of(const Input& input) { return text("call->inputs[", input.position, "].data"); }

// Gives the kernel its typed tensors, and returns the statements for element i.
std::string add_arithmetic(Kernel& kernel, const Subject& subject, const std::string& index,
                           const std::string& inside = "",
                           const std::optional<TermLoop>& terms = {}) {
  const Op& op = *subject.op.declared;
  const Program& program = subject.computation.program();
  const std::string y(op.outputs[0].name);
  Surroundings around{.index = index,
                      .inside = inside,
                      .target = y + "[i] = ",
                      .target_type = type_of(subject.example, subject.form, op.outputs[0]),
                      .taken_names = {"p", "i", "k", "count", "terms", "start", "at", "shape",
                                      "source", "source_of", "inside", y},
                      .terms = terms};
  for (const Input& input : op.inputs) {
    if (!reads(program, input)) continue;
    if (input.presence == Input::optional) throw Underivable("it reads an optional input");
    kernel.take(text("const ", c_type_of(subject.example[input].type()), "* ", input.name),
                data_of(input));
    around.taken_names.emplace_back(input.name);
  }
  kernel.take(text(c_type_of(around.target_type), "* ", y), "y->data");
  kernel.types = subject.example.type_name();
  const Statements statements = statements_of(program, subject.parameters, around);
  kernel.definitions += statements.definitions;
  kernel.loop = statements.hoisted;
  return statements.body;
}

void add_loop(Kernel& kernel, const std::string& body) {
  kernel.take("size_t count", "y->count");
  const bool is_one_line = std::ranges::count(body, '\n') == 1;
  kernel.loop +=
      text("for (size_t i = 0; i < count; ++i) ", is_one_line ? body : "{\n" + body + "}\n");
}

Kernel in_order(const Subject& subject) {
  Kernel kernel;
  add_loop(kernel, add_arithmetic(kernel, subject, "i"));
  return kernel;
}

bool only_moves(const Subject& subject) {
  const Program& program = subject.computation.program();
  return program[program.behind(program.result)].operation == Operation::element;
}

// For a gather that keeps the order. It serves every type.
Kernel copying(const Subject& subject) {
  const Op& op = *subject.op.declared;
  Kernel kernel;
  kernel.take("const uint8_t* x", data_of(op.inputs[op.data]));
  kernel.take("uint8_t* y", "y->data");
  kernel.take("size_t bytes", "y->count * y->element_size");
  kernel.loop = "for (size_t i = 0; i < bytes; ++i) y[i] = x[i];\n";
  return kernel;
}

Kernel walking(const Subject& subject) {
  const Op& op = *subject.op.declared;
  Kernel kernel;
  kernel.take("const int32_t* shape", text("call->inputs[", op.data, "].shape"));
  for (const Input& input : op.inputs) {
    if (input.position != op.data && reads(subject.computation.program(), input))
      throw Underivable(text("it reads elements of ", input.name));
  }
  const std::string body = add_arithmetic(kernel, subject, "source", "inside");
  kernel.definitions += text(
      "/* The element of the input that element i of the output comes from, or -1 if none. */\n"
      "static ptrdiff_t source_of(const ",
      subject.parameters.name, R"(* p, const int32_t* shape, size_t i) {
  ptrdiff_t source = 0;
  ptrdiff_t pitch = 1;
  for (int axis = (uint8_t)p->starts_count; axis-- > 0; pitch *= shape[axis]) {
    const size_t length = (size_t)p->lengths[axis];
    const int64_t position = p->starts[axis] + (int64_t)(i % length) * p->strides[axis];
    if (position < 0 || position >= shape[axis]) return -1;
    source += pitch * (ptrdiff_t)position;
    i /= length;
  }
  return source;
}

)");
  add_loop(kernel,
           "const ptrdiff_t source = source_of(p, shape, i);\nconst bool inside = source >= 0;\n" +
               body);
  return kernel;
}

bool has_parameter(const Op& op, std::string_view name) {
  return std::ranges::count(op.parameters, name, &ParameterSpec::name) > 0;
}

// For variadic data, whose tensors lie side by side. It serves every type.
Kernel joining(const Subject& subject) {
  const Op& op = *subject.op.declared;
  if (op.inputs.size() != 1 || !has_parameter(op, "axis") || !only_moves(subject))
    throw Underivable("it does more with its variadic input than join it along a parameter `axis`");
  Kernel kernel;
  kernel.take("const assay_tensor* x", "call->inputs");
  kernel.take("size_t tensors", "call->input_count");
  kernel.take("uint8_t* y", "y->data");
  kernel.take("size_t bytes", "assay_data_size(y)");
  kernel.loop = R"(/* A row has the same indices before the axis. Each tensor gives it a part. */
size_t rows = 1;
for (int32_t axis = 0; axis < p->axis; ++axis) rows *= (size_t)x[0].shape[axis];
for (size_t row = 0, done = 0; done < bytes; ++row) {
  for (size_t k = 0; k < tensors; ++k) {
    const size_t length = assay_data_size(&x[k]) / rows;
    const uint8_t* part = (const uint8_t*)x[k].data + row * length;
    for (size_t i = 0; i < length; ++i) y[done++] = part[i];
  }
}
)";
  return kernel;
}

Kernel gathering(const Subject& subject) {
  const Op& op = *subject.op.declared;
  if (op.is_variadic()) return joining(subject);
  if (movement_of(subject.example).source) throw Underivable("it has addresses of its own making");
  const auto is_listed = [&](const ParameterSpec& walk) {
    return std::ranges::count(op.parameters, walk.of, &ParameterSpec::of) > 0;
  };
  const std::vector<ParameterSpec> walks = walk_parameters();
  if (std::ranges::all_of(walks, is_listed)) return walking(subject);
  if (!walks[0].of(subject.example).empty())
    throw Underivable("its parameters lack those of walk_parameters()");
  return only_moves(subject) ? copying(subject) : in_order(subject);
}

Kernel along_axes(const Subject& subject) {
  Kernel kernel;
  kernel.take("const int32_t* shape", "call->inputs[0].shape");
  kernel.take("size_t terms", "y->count == 0 ? 0 : call->inputs[0].count / y->count");
  const TermLoop terms{.setup = "const size_t start = offset_of(p, shape, 0, i);\n",
                       .opening =
                           "for (size_t k = 0; k < terms; ++k) {\nconst size_t at = start + "
                           "offset_of(p, shape, 1, k);\n",
                       .closing = "}\n",
                       .indices = {"at"}};
  add_loop(kernel, add_arithmetic(kernel, subject, "i", "", terms));
  kernel.definitions += text(
      "/* Where the i-th index lies in x, counting only the axes that are folded, or only the "
      "others. */\n"
      "static size_t offset_of(const ",
      subject.parameters.name, R"(* p, const int32_t* shape, int32_t folded, size_t i) {
  size_t offset = 0;
  for (size_t axis = (uint8_t)p->folded_count, pitch = 1; axis-- > 0; pitch *= (size_t)shape[axis]) {
    if (p->folded[axis] != folded) continue;
    offset += i % (size_t)shape[axis] * pitch;
    i /= (size_t)shape[axis];
  }
  return offset;
}

)");
  return kernel;
}

Kernel in_rows(const Subject& subject) {
  Kernel kernel;
  const TermLoop terms{.setup = "",
                       .opening = "for (size_t at = i; at < i + (size_t)p->row_size; ++at) {\n",
                       .closing = "}\n",
                       .indices = {"at"},
                       .when = "i % (size_t)p->row_size == 0"};
  add_loop(kernel, add_arithmetic(kernel, subject, "i", "", terms));
  return kernel;
}

bool has_counted_outputs(const Op& op) { return !op.outputs.back().counted_by.empty(); }

// Counted outputs follow one another along an axis, and the parameters are those of the first.
std::string calls_of(const Op& op, const Kernel& kernel) {
  const std::string call = text("my_kernel(", joined(kernel.arguments, ", "), ");\n");
  if (!has_counted_outputs(op)) return "const assay_tensor* y = &call->outputs[0];\n" + call;
  return "for (size_t k = 0; k < call->output_count; ++k) {\n"
         "const assay_tensor* y = &call->outputs[k];\n" +
         call + "params.starts[params.axis] += params.lengths[params.axis];\n}\n";
}

// A function for one element, and the loops over the output.
Kernel sliding(const Subject& subject) {
  const Op& op = *subject.op.declared;
  if (!has_parameter(op, "stride_h")) throw Underivable("its fold is not over a window");
  Kernel kernel;
  const Surroundings around{
      .index = "c",
      .inside = "",
      .target = "return ",
      .target_type = type_of(subject.example, subject.form, op.outputs[0]),
      .taken_names = {"p", "x", "w", "i", "j", "k", "c", "u", "v", "in", "filter", "group", "top",
                      "left", "row", "column", "at", "tap"},
      .terms = taps_loop(subject.example)};
  Words names;
  for (std::size_t i = 0; i < around.terms->indices.size(); ++i) {
    const Input& input = op.inputs[i];
    kernel.take(text("const ", c_type_of(subject.example[input].type()), "* ", input.name),
                data_of(input));
    names.emplace_back(input.name);
  }
  const std::string result = c_type_of(around.target_type);
  const Statements statements =
      statements_of(subject.computation.program(), subject.parameters, around);
  kernel.definitions =
      text(statements.definitions,
           "/* Channel c of the pixel at row i and column j of one image. */\nstatic ", result,
           " element(const ", subject.parameters.name, "* p, ", joined(kernel.signature, ", "),
           ", int32_t i, int32_t j, int32_t c) {\n", statements.body, "}\n\n");
  kernel.take(text(result, "* y"), "y->data");
  kernel.loop = pixels_loop(text("element(p, ", joined(names, ", "), ", i, j, c)"));
  kernel.types = subject.example.type_name();
  kernel.limits = {"wide_window<=1"};
  return kernel;
}

// The decoder leaves a parameter for each channel null if it finds no memory.
std::string memory_check(const Op& op) {
  const auto list = std::ranges::find(op.parameters, Held::per_channel, &ParameterSpec::held);
  if (list == op.parameters.end()) return "";
  return text("if (!params.", list->name,
              ") return ASSAY_OK; /* memory is short: the case counts as too large */\n");
}

Kernel kernel_for(const Subject& subject) {
  const Op& op = *subject.op.declared;
  if (op.outputs.size() != 1) throw Underivable("it has outputs of several kinds");
  if (has_counted_outputs(op) && !has_parameter(op, "axis"))
    throw Underivable("it has several outputs, and no parameter `axis` along which they lie");
  switch (op.pattern->kind()) {
    case Pattern::Kind::elementwise: return in_order(subject);
    case Pattern::Kind::gather: return gathering(subject);
    case Pattern::Kind::axes: return along_axes(subject);
    case Pattern::Kind::reduction: return in_rows(subject);
    case Pattern::Kind::window:
    case Pattern::Kind::contraction: return sliding(subject);
    default: throw Underivable("its pattern has no loop in C");
  }
}

// Whether some value of the attribute gives other operations, and not just other parameters.
bool picks_operations(const Subject& subject, const AttributeSpec& spec) {
  const auto shape_of = [](const Node& node) {
    return std::tuple(node.operation, node.of, node.value, node.rounds, node.rounding);
  };
  std::vector<AttributeValue> values;
  if (spec.kind == AttributeKind::boolean) values = {false, true};
  for (const std::string_view choice : spec.choices) {
    if (spec.kind == AttributeKind::text) values.emplace_back(std::string(choice));
  }
  return std::ranges::any_of(values, [&](const AttributeValue& value) {
    Case other = subject.example;
    other.attributes.set(spec.name, value);
    return subject.op.has_answer(other) &&
           !std::ranges::equal(Computation(other).program().nodes,
                               subject.computation.program().nodes, {}, shape_of, shape_of);
  });
}

// The loop does not broadcast, and the statements are those of the example. A feature that is named
// after an attribute or a path keeps other cases away.
Words limits_of(const Subject& subject) {
  const Op& op = *subject.op.declared;
  Words pinned{"broadcast", "wide_result"};
  for (const AttributeSpec& spec : op.attributes) {
    if (picks_operations(subject, spec)) pinned.emplace_back(spec.name);
  }
  for (const Form& other : op.forms) {
    if (op.label_of(other) == op.label_of(subject.form))
      pinned.push_back(identifier(other.path.name));
  }
  Words limits;
  for (const Feature& feature : op.features) {
    if (std::ranges::count(pinned, feature.name) > 0)
      limits.push_back(text(feature.name, "=", feature.of(subject.example)));
  }
  return limits;
}

std::string entry_of(const Subject& subject, const Kernel& kernel) {
  const Words limits = concatenate(limits_of(subject), kernel.limits);
  return text("static const assay_op my_op = {.name = \"", subject.op.name, "\", .run = run, ",
              kernel.types.empty() ? "" : text(".types = \"", kernel.types, "\", "),
              limits.empty() ? "" : text(".limits = \"", joined(limits, " "), "\", "),
              ".prepared = true};\n");
}

}  // namespace

std::string starter_kernel(const OpDescriptor& op, const Form& form) {
  const Case example = example_of(op, form);
  const Computation computation(example);
  const ParameterStruct parameters(op);
  const Subject subject{op, form, example, computation, parameters};
  Kernel kernel = kernel_for(subject);
  const bool has_parameters = (kernel.definitions + kernel.loop).find("p->") != std::string::npos;
  if (has_parameters) {
    kernel.signature.insert(kernel.signature.begin(), text("const ", parameters.name, "* p"));
    kernel.arguments.insert(kernel.arguments.begin(), "&params");
  }
  return text(
      "#include <assay/", has_parameters ? parameters.stem : "kit", ".h>\n\n", kernel.definitions,
      "/* Replace this function. */\nstatic void my_kernel(", joined(kernel.signature, ", "),
      ") {\n", kernel.loop, "}\n\nstatic assay_status run(assay_call* call) {\n",
      has_parameters ? text(has_counted_outputs(*op.declared) ? "" : "const ", parameters.name,
                            " params = ", parameters.decoder, "(call);\n")
                     : "",
      memory_check(*op.declared), calls_of(*op.declared, kernel), "return ASSAY_OK;\n}\n\n",
      entry_of(subject, kernel),
      R"(const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};)",
      "\n");
}

}  // namespace assay::derive
