#include "vectors/cases/family.h"

#include <algorithm>

namespace assay {

std::vector<Family::Share> for_each_type(const std::vector<ElementType>& types,
                                         std::size_t standard, std::size_t smoke) {
  std::vector<Family::Share> shares;
  shares.reserve(types.size());
  for (const ElementType type : types) shares.push_back({type, standard, smoke});
  return shares;
}

std::string type_in_id(ElementType type, const Family& family) {
  if (!family.subject.empty()) return std::string(family.subject);
  const auto share = std::ranges::find(family.shares, type, &Family::Share::type);
  const bool is_compound = share != family.shares.end() && !share->compound_label.empty();
  return is_compound ? std::string(share->compound_label) : type.name();
}

std::string case_id(const OpDescriptor& op, ElementType type, const Family& family,
                    std::size_t number) {
  return text(op.name, "/", type_in_id(type, family), "/", family.name, "/", number);
}

Case make_case(const OpDescriptor& op, ElementType type, const Family& family, std::size_t number,
               std::uint64_t seed) {
  std::string id = case_id(op, type, family, number);
  Draw draw{Random(seed, id), type, number, &op};
  Case test = family.make(draw);
  test.id = std::move(id);
  return test;
}

}  // namespace assay
