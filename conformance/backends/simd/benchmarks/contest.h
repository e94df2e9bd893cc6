// A speed is only ever stated as a ratio to a peer that took turns with us.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace assay::simd {

struct Contest {
  std::string name;
  std::string peer_name;
  double target;  // our speed over the peer's, or 0 for none
  std::size_t elements;
  std::function<void()> ours;
  std::function<void()> peer;
  // In place of `peer`: makes that many calls in another process, and gives the nanoseconds of one.
  std::function<double(int)> remote_peer = nullptr;
};

// Random bytes, aligned to a page and with room for a peer that reads past the end.
std::shared_ptr<void> random_buffer(std::size_t bytes);

// For a contest whose sides give different results.
[[noreturn]] void stop_for_different_work(const std::string& name);

std::vector<Contest> sub_contests();
std::vector<Contest> slice_contests();
std::vector<Contest> reference_contests();
std::vector<Contest> sweep_contests();
std::vector<Contest> model_contests();
std::vector<Contest> layer_contests();

}  // namespace assay::simd
