// What a failure needs. Each condition was confirmed: the backend passed a case that differs from
// the smallest failing one in that alone.
#pragma once

#include <string>
#include <vector>

namespace assay {

struct Trigger {
  struct Condition {
    bool operator==(const Condition&) const = default;

    std::string factor;  // as a known failure has it: "stride_w>=2". Empty for an earlier call
    std::string needs;   // "horizontal stride at least 2"
    std::string passes;  // "at horizontal stride 1"
  };

  // "needs A and B; passes at C, and at D". Empty without a condition.
  std::string in_words() const;
  // "input_height=1, stride_w>=2"
  std::string factors() const;

  // Whether both are about the same factors, or one is about some of the other's.
  bool is_like(const Trigger& other) const;
  void keep_shared(const Trigger& other);

  std::vector<Condition> conditions;
};

}  // namespace assay
