// "This backend conforms on this op", as a RapidCheck property. Public and stable.
#pragma once

#include <rapidcheck.h>

#include <cstdint>
#include <optional>
#include <string>

#include "assay/subject.h"

namespace assay {

inline rc::Gen<Sample> samples_for(const Subject& subject) {
  const auto seeds =
      rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>()));
  // RapidCheck asks for the shrinks of every value, but looks at them only after a failure.
  const auto shrinks = [subject](const Sample& sample) {
    return rc::seq::mapcat(rc::seq::just(sample), [subject](const Sample& failed) {
      const std::optional<Sample> smaller = subject.shrunk(failed);
      return smaller ? rc::seq::just(*smaller) : rc::Seq<Sample>();
    });
  };
  return rc::gen::shrink(
      rc::gen::map(seeds, [subject](std::uint64_t seed) { return subject.draw(seed); }), shrinks);
}

// The body of a property.
inline void conforms(const Subject& subject) {
  const std::optional<std::string> failure = subject.failure_on(*samples_for(subject));
  RC_PRE(failure.has_value());
  if (!failure->empty()) RC_FAIL(*failure);
}

}  // namespace assay
