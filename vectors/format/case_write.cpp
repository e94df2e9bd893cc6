#include "vectors/format/case_json.h"
#include "vectors/format/digest.h"
#include "vectors/format/tensor_json.h"

namespace assay {
namespace {

struct AttributeWriter {
  void operator()(std::monostate /*left out*/) const {}
  void operator()(const Integers& list) const { out.key(name).list(list); }
  void operator()(const Words& list) const { out.key(name).list(list); }
  void operator()(const auto& scalar) const { out.member(name, scalar); }

  JsonWriter& out;
  std::string_view name;
};

struct ExpectationWriter {
  void operator()(const ExpectedOutputs& outputs) const { write_json(out.key("outputs"), outputs); }
  void operator()(const Reject& rejection) const { out.member("reject", rejection.reason); }
  void operator()(const Unspecified& open) const { out.member("unspecified", open.reason); }
  void operator()(const RefinedBy& original) const { out.member("refined_by", original.function); }
  void operator()(const EquivalentTo& form) const { out.member("equivalent_to", form.text); }
  void operator()(const Digest& digest) const { out.member("digest", to_text(digest)); }

  JsonWriter& out;
};

}  // namespace

void write_members(JsonWriter& out, const Case& test) {
  out.member("id", test.id).member("op", test.op->name).key("attrs").begin_object();
  for (std::size_t i = 0; i < test.attributes.schema().size(); ++i) {
    std::visit(AttributeWriter{out, test.attributes.schema()[i].name}, test.attributes.values()[i]);
  }
  out.end_object().key("inputs").begin_array();
  for (const std::optional<Tensor>& input : test.inputs) {
    if (input) {
      write_json(out, *input);
    } else {
      out.raw("null");
    }
  }
  out.end_array();
  if (!test.outputs.empty()) write_json(out.key("outputs"), test.outputs);
  if (test.sweep) {
    out.key("sweep").begin_object().member("first", test.sweep->first);
    out.member("count", test.sweep->count).end_object();
  }
  if (test.earlier.empty()) return;
  out.key("after").begin_array();
  for (const Case& earlier : test.earlier) {
    write_members(out.begin_object(), earlier);
    out.end_object();
  }
  out.end_array();
}

void write_members(JsonWriter& out, const Golden& golden) {
  write_members(out, golden.test);
  if (!golden.profile.is_default()) out.member("profile", golden.profile.name);
  out.member("level", name_of(golden.level)).key("expected").begin_object();
  std::visit(ExpectationWriter{out}, golden.expected);
  out.end_object();
}

std::string to_line(const Golden& golden) {
  JsonWriter out;
  write_members(out.begin_object(), golden);
  return out.end_object().line();
}

}  // namespace assay
