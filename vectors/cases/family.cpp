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

std::string type_in_id(const Family::Share& share, const Family& family) {
  if (!family.subject.empty()) return std::string(family.subject);
  return share.opt_in_label.empty() ? share.type.name() : std::string(share.opt_in_label);
}

std::string case_id(const OpDescriptor& op, const Family::Share& share, const Family& family,
                    std::size_t number) {
  return text(op.name, "/", type_in_id(share, family), "/", family.name, "/", number);
}

Case make_case(const OpDescriptor& op, const Family::Share& share, const Family& family,
               std::size_t number, std::uint64_t seed) {
  std::string id = case_id(op, share, family, number);
  Draw draw{Random(seed, id), share.type, number, &op, share.opt_in_label};
  Case test = family.make(draw);
  test.id = std::move(id);
  return test;
}

}  // namespace assay
