// Short chains of layers, in which a runtime may fuse two, or plan its memory wrongly.
#include "reference/model/whole_model.h"
#include "reference/registry/descriptors.h"
#include "reference/registry/registry.h"
#include "vectors/cases/int8/drawing.h"
#include "vectors/cases/op_generators.h"
#include "vectors/ops/tfl/model/chain_builder.h"

namespace assay::tfl::model {
namespace {

using enum ChainBuilder::Window;
using Label = ChainBuilder::Label;

Label any_image(Random& random, ChainBuilder& chain) {
  return chain.input({random.pick({1, 1, 1, 2}), random.between(3, 9), random.between(3, 9),
                      random.pick({1, 2, 3, 4, 8, 16})});
}

// Converters write such a PAD for the padding of other frameworks, and runtimes fold it back in.
Case pad_then_window(Draw& draw) {
  Random& random = draw.random;
  ChainBuilder chain(random);
  const auto kind = draw.each(std::array{convolution, depthwise, maximum, average});
  const Integers widths = draw.each(std::array<Integers, 5>{
      {{1, 1, 1, 1}, {0, 1, 0, 1}, {1, 0, 1, 0}, {2, 2, 0, 0}, {0, 1, 2, 1}}});
  const std::int64_t stride = draw.each(std::array{2, 1});
  const bool is_same = draw.each(std::array{false, true});
  const Label padded = chain.pad(any_image(random, chain), widths);
  const Label y = chain.slide(kind, padded, {random.pick({3, 3, 2}), stride, is_same});
  // A PAD with a second reader must stay.
  if (random.one_in(5)) chain.slide(convolution, padded, {1, 1, false});
  if (random.one_in(4)) chain.requantize(y);
  return chain.done();
}

Case window_then_another(Draw& draw) {
  Random& random = draw.random;
  ChainBuilder chain(random);
  const std::size_t next = draw.digit(7);
  const Label x = any_image(random, chain);
  const Label y = chain.slide(draw.each(std::array{convolution, depthwise}), x,
                              {random.pick({1, 3}), 1, /*is_same=*/true});
  switch (next) {
    case 0: chain.combine("tfl.add", y, x); break;
    case 1: chain.combine("tfl.mul", y, x); break;
    case 2: chain.slide(random.pick({maximum, average}), y, {2, 2, false}); break;
    case 3: chain.slide(convolution, y, {1, 1, false}); break;
    case 4: chain.requantize(chain.requantize(y)); break;
    case 5: chain.logistic(y); break;
    default: chain.classify(y);
  }
  return chain.done();
}

// An early tensor must outlive several others of its size.
Case branches(Draw& draw) {
  Random& random = draw.random;
  ChainBuilder chain(random);
  const std::size_t join = draw.digit(3);
  const Label stem = chain.slide(convolution, any_image(random, chain), {1, 1, false});
  Label branch = stem;
  for (std::size_t length = 1 + draw.digit(3); length > 0; --length) {
    const auto kind =
        join == 2 ? random.pick({maximum, average}) : random.pick({convolution, depthwise});
    branch = chain.slide(kind, branch, {3, 1, /*is_same=*/true});
  }
  if (join == 2) {
    chain.concatenate(stem, branch);
  } else {
    chain.combine(join == 0 ? "tfl.add" : "tfl.mul", branch, stem);
  }
  return chain.done();
}

Case with_a_cut_file(Draw& draw) {
  Case test = window_then_another(draw);
  Tensor cut(kUI8, {64});
  cut.constant = true;
  std::ranges::copy(test.inputs[0]->bytes().first(cut.size()), cut.bytes().begin());
  test.inputs = {cut, Tensor(kI8, {1})};
  return test;
}

// A layer with a negative scale, or a softmax of floats that another layer reads.
Case without_an_answer(Draw& draw) {
  const bool is_open = draw.digit(2) == 1;
  Case first(find_op(all_ops(), "tfl.dequantize"));
  first.inputs = {Tensor(kI8, {2}, Quantization::per_tensor(is_open ? 1 : -1, 0))};
  first.outputs = {{kF32, std::nullopt, Shape{2}}};
  Case next(find_op(all_ops(), "tfl.softmax"));
  next.inputs = {Tensor(kF32, {2})};
  next.outputs = first.outputs;
  return chain_of(
      std::array<WiredLayer, 3>{{{first, {0}, {1}}, {next, {1}, {2}}, {next, {2}, {3}}}}, {});
}

std::optional<Reproducer> as_a_file(const Case& any, int /*folding_release*/) {
  if (!whole_model::has_operands(any)) return std::nullopt;
  const bool is_circle = fits_a_model(any, kCircle);
  return Reproducer{is_circle ? ".circle" : ".tflite", std::string(whole_model::file_of(any)),
                    /*is_text=*/false};
}

}  // namespace

OpGenerators generators() {
  using int8::i8_family;
  return {
      .op = &descriptor(),
      .families = {i8_family("pad-then-window", "a PAD that is folded wrongly into the next layer",
                             pad_then_window, 160, 2),
                   i8_family("fusions", "a step that is lost where two layers are fused",
                             window_then_another, 112, 1),
                   i8_family("branches", "a buffer that is reused while a later layer needs it",
                             branches, 54, 1),
                   i8_family("bad-file", "no check of the file", with_a_cut_file, 1, 1),
                   i8_family("undefined",
                             "nothing: it marks where no answer is right, and is not run",
                             without_an_answer, 2, 2)},
      .reproducer = as_a_file};
}

}  // namespace assay::tfl::model
