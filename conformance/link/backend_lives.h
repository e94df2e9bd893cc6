// What the lives of one backend have in common, on whichever thread they run.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <string>
#include <utility>

namespace assay {

class BackendLives {
 public:
  // Something went wrong at its start or its shutdown, where no case is running.
  void note_incident(const std::string& cause, const std::string& last_words = {}) {
    constexpr std::size_t kMostIncidents = 20;
    const std::scoped_lock lock(mutex_);
    if (incidents_.size() < kMostIncidents) incidents_.try_emplace(cause, last_words);
  }

  // By cause, the last line that the backend logged.
  std::map<std::string, std::string> take_incidents() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(incidents_, {});
  }

  // It did not end when its input did, so it is not waited for again.
  std::atomic<bool> never_ends = false;
  // One was lost before its shutdown, which might have told of a leak in the cases that it ran.
  std::atomic<bool> was_cut_short = false;
  // While any are left, it is shut down after each batch, and a bad ending is put down to a case.
  std::atomic<int> endings_to_trace = 0;

 private:
  std::mutex mutex_;
  std::map<std::string, std::string> incidents_;
};

}  // namespace assay
