// A backend and an op, for a test framework to drive. Public and stable. C++17.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <ostream>
#include <string>

namespace assay {

// One case. It prints as a line for `assay explain` and `assay run --vectors`.
class Sample {
 public:
  std::string json() const;

 private:
  friend class Subject;
  struct Content;
  std::shared_ptr<const Content> content_;
};

inline std::ostream& operator<<(std::ostream& out, const Sample& sample) {
  return out << sample.json();
}

// Copies share one running backend, so use them on one thread.
class Subject {
 public:
  // As for --backend, --op and --profile; but not serial:. Throws std::runtime_error if the backend
  // does not start, or takes no case of the op.
  Subject(const std::string& backend, const std::string& op, const std::string& profile = "");

  // As `assay fuzz` makes them: valid, and within what the backend declares.
  Sample draw(std::uint64_t seed) const;

  // What is wrong with the backend's answer: empty if nothing is, and no value if the backend may
  // decline the case and does.
  std::optional<std::string> failure_on(const Sample& sample) const;

  // A smaller case that fails in the same way, if there is one.
  std::optional<Sample> shrunk(const Sample& sample) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace assay
