// Each element of the output is made from single elements, or from terms, that the op names by that
// element's index. It is for what no other pattern describes.
#pragma once

#include <functional>
#include <memory>

#include "reference/frame/op.h"

namespace assay::frame {

struct Reading {
  Shape shape;
  // The element of an input, or kOutside.
  std::function<std::int64_t(std::size_t input, const Index& at)> source = {};
  // Appends the input's element in each term.
  std::function<void(std::size_t input, const Index& at, Integers& out)> terms = {};
  std::size_t most_terms = 0;
  // What is read in place of the data, such as its shape, or all tensors of it end to end.
  std::function<Tensor()> data = {};
};

struct Indexing {
  Reading (*reading)(const Case& valid);
  // The case in a few words.
  std::string (*notation)(const Case& valid);
  Arrange arrange;
  bool reads_its_data = true;
};

std::shared_ptr<const Pattern> indexed(Indexing how);

}  // namespace assay::frame
