#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace assay {

// Calls `task` with each number below `count`, on up to `jobs` threads. Once a task has thrown, no
// other is begun, and the exception goes to the caller.
void for_each_number(std::size_t count, std::size_t jobs, const auto& task) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    try {
      for (std::size_t number = next++; number < count; number = next++) task(number);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> workers(std::min(count, std::max<std::size_t>(jobs, 1)));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  for (std::future<void>& worker : workers) worker.get();
}

}  // namespace assay
