#include "conformance/runner/recent_cases.h"

#include <algorithm>
#include <utility>

namespace assay {

RecentCases::Batch::Batch(Kept earlier, std::vector<const Case*> sent)
    : earlier_(earlier.size()), sent_(std::move(sent)), copies_(std::move(earlier)) {
  copies_.resize(earlier_ + sent_.size());
}

RecentCases::Kept RecentCases::Batch::before(std::size_t position) const {
  constexpr std::size_t kRemembered = 4;
  constexpr std::size_t kMostLanes = 1 << 17;
  const std::size_t end = earlier_ + position;
  Kept kept;
  for (std::size_t i = end - std::min(end, kRemembered); i < end; ++i) {
    if (i >= earlier_ && !copies_[i] && sent_[i - earlier_]->input_lanes() <= kMostLanes)
      copies_[i] = std::make_shared<Case>(*sent_[i - earlier_]);
    if (copies_[i]) kept.push_back(copies_[i]);
  }
  return kept;
}

RecentCases::Batch RecentCases::follow_with(std::vector<const Case*> sent) {
  const std::size_t count = sent.size();
  Batch batch(std::move(last_), std::move(sent));
  last_ = batch.before(count);
  return batch;
}

}  // namespace assay
