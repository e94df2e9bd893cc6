#include "vectors/derived/elementwise/witness_pool.h"

#include <bit>
#include <map>
#include <mutex>
#include <sstream>

namespace assay::elementwise {
namespace {

// A line has the name, then the scale's bits and the zero point of a, b and y, then the bits of the
// operands, and last 1 if it is solved.
struct Pool {
  Pool() {
    std::istringstream lines(
#include "witnesses.inc"
    );
    for (std::string name; lines >> name;) {
      Witness& one = witnesses[name];
      for (QuantParams* own : {&one.scales.a, &one.scales.b, &one.scales.y}) {
        std::uint32_t scale = 0;
        lines >> std::hex >> scale >> std::dec >> own->zero_point;
        own->scale = std::bit_cast<float>(scale);
      }
      std::int64_t a = 0;
      std::int64_t b = 0;
      lines >> a >> b >> one.is_solved;
      one.operands = {static_cast<Bits>(a), static_cast<Bits>(b)};
    }
  }

  std::string as_text() const {
    std::ostringstream lines;
    for (const auto& [name, one] : witnesses) {
      lines << name;
      for (const auto [scale, zero_point] : {one.scales.a, one.scales.b, one.scales.y})
        lines << ' ' << std::hex << std::bit_cast<std::uint32_t>(scale) << ' ' << std::dec
              << zero_point;
      lines << ' ' << static_cast<std::int64_t>(one.operands.a) << ' '
            << static_cast<std::int64_t>(one.operands.b) << ' ' << one.is_solved << '\n';
    }
    return std::move(lines).str();
  }

  std::mutex mutex;
  std::map<std::string, Witness> witnesses;
};

Pool& shared_pool() {
  static Pool pool;
  return pool;
}

}  // namespace

Witness find_witness(Draw& draw, const Delicacy& delicacy, std::size_t rival, std::size_t pool) {
  auto& [mutex, witnesses] = shared_pool();
  const std::string name = text(draw.op->name, "/", draw.type.name(), "/", delicacy.family, "/",
                                rival, "/", draw.random.below(pool));
  {
    const std::scoped_lock lock(mutex);
    if (const auto known = witnesses.find(name); known != witnesses.end()) return known->second;
  }
  Draw own{Random(0, name), draw.type, 0, draw.op};
  const Witness witness = solve(own, delicacy.rivals[rival]);
  const std::scoped_lock lock(mutex);
  return witnesses[name] = witness;
}

Witness any_tie(Draw& draw) {
  std::vector<const Delicacy*> ties;
  for (const Delicacy& one : delicacies(*draw.op, draw.type)) {
    if (one.family.ends_with("ties")) ties.push_back(&one);
  }
  if (ties.empty()) return {model_scales(draw.random, draw.type), {1, 1}, false};
  constexpr std::size_t kPool = 8;
  const Delicacy& chosen = *draw.each(ties);
  return find_witness(draw, chosen, draw.random.below(chosen.rivals.size()), kPool);
}

std::string solve_pool_again(const std::function<void()>& make_cases) {
  shared_pool().witnesses.clear();
  make_cases();
  return shared_pool().as_text();
}

}  // namespace assay::elementwise
