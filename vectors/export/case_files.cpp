// The formats with files for each case: its tensors as .npy, and perhaps a model.
#include <algorithm>
#include <cctype>
#include <map>

#include "vectors/export/exporter.h"
#include "vectors/export/npy.h"
#include "vectors/format/case_json.h"
#include "vectors/format/tensor_json.h"
#include "vectors/graphs/model_writer.h"

namespace assay {
namespace {

Tensor free_lanes(const ExpectedTensor& output) {
  Tensor mask(kI1, output.tensor().shape());
  for (const Freedom& freedom : output.freedoms()) mask.set_bits(freedom.lane, 1);
  return mask;
}

// One end of each lane's interval. Any other lane has its one value.
Tensor ends_of(const ExpectedTensor& output, std::size_t end) {
  Tensor ends = output.tensor();
  for (const Freedom& freedom : output.freedoms()) {
    if (freedom.kind == Freedom::Kind::within) ends.set_bits(freedom.lane, freedom.choices[end]);
  }
  return ends;
}

class CaseFiles final : public Exporter {
 public:
  explicit CaseFiles(const ModelFormat* format) : format_(format) {}

  bool add(const Golden& any, VectorWriter& out) override {
    const Golden golden = with_lanes(any);
    const Case& test = golden.test;
    const auto* outputs = std::get_if<ExpectedOutputs>(&golden.expected);
    const bool has_verdict = outputs || std::holds_alternative<Reject>(golden.expected);
    if (!has_verdict || !test.op->subjects.empty() || (format_ && !fits_a_model(test, *format_)))
      return false;

    const std::string stem = stem_for(test.id);
    const auto write = [&](const std::string& ending, const std::string& content) {
      out.write(stem + ending, content);
      return stem + ending;
    };
    JsonWriter line;
    write_members(line.begin_object(), golden);
    line.key("files").begin_object();
    if (format_)
      line.member("model", write(text(".", format_->name), write_model(golden, *format_)));
    line.key("inputs").begin_array();
    for (std::size_t i = 0; i < test.inputs.size(); ++i) {
      const std::optional<Tensor>& x = test.inputs[i];
      if (format_ ? is_model_input(x) : x.has_value()) {
        line.value(write(text(".input", i, ".npy"), to_npy(*x)));
      } else if (!format_) {
        line.raw("null");
      }
    }
    line.end_array().key("outputs").begin_array();
    for (std::size_t i = 0; outputs && i < outputs->size(); ++i) {
      const ExpectedTensor& y = (*outputs)[i];
      line.begin_object().member("expected", write(text(".output", i, ".npy"), to_npy(y.tensor())));
      if (!y.freedoms().empty())
        line.member("free", write(text(".free", i, ".npy"), to_npy(free_lanes(y))));
      for (std::size_t end = 1; y.bounded_lanes() > 0 && end < kIntervalKeys.size(); ++end) {
        const std::string_view key = kIntervalKeys[end];
        line.member(key, write(text(".", key, i, ".npy"), to_npy(ends_of(y, end))));
      }
      line.end_object();
    }
    out.append("cases.jsonl", line.end_array().end_object().end_object().line(), 1);
    return true;
  }

 private:
  // In lower case, since some file systems do not tell names apart by it.
  std::string stem_for(const std::string& id) {
    constexpr std::size_t kLongestStem = 100;
    std::string stem;
    for (const unsigned char c : id.substr(0, kLongestStem)) {
      const bool is_plain = std::isalnum(c) != 0 || (!stem.empty() && (c == '.' || c == '-'));
      stem += is_plain ? static_cast<char>(std::tolower(c)) : '_';
    }
    const int use = ++uses_[stem];
    return use == 1 ? stem : text(stem, "+", use);
  }

  const ModelFormat* format_;
  std::map<std::string, int> uses_;
};

}  // namespace

std::unique_ptr<Exporter> npy_exporter() { return std::make_unique<CaseFiles>(nullptr); }
std::unique_ptr<Exporter> tflite_exporter() { return std::make_unique<CaseFiles>(&kTflite); }
std::unique_ptr<Exporter> circle_exporter() { return std::make_unique<CaseFiles>(&kCircle); }

}  // namespace assay
