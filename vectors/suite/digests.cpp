#include "vectors/suite/digests.h"

#include <map>
#include <sstream>
#include <string>

namespace assay {
namespace {

using Digests = std::map<std::string, Digest, std::less<>>;

Digests read_digests() {
  std::istringstream lines(
#include "digests.inc"
  );
  Digests digests;
  Digest digest{};
  for (std::string id; lines >> id >> std::hex >> digest.value;) digests.emplace(id, digest);
  return digests;
}

}  // namespace

std::optional<Digest> checked_in_digest(std::string_view id) {
  static const Digests digests = read_digests();
  const auto found = digests.find(id);
  return found == digests.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace assay
