#include "reports/render/proof_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "reports/record/wording.h"

namespace assay {
namespace {

using Finding = ProofFinding::Kind;

std::string kinds_in(const KernelProof& proof) {
  std::set<Finding> kinds;
  for (const ProofFinding& finding : proof.findings) kinds.insert(finding.kind);
  Words names;
  for (const Finding kind : kinds) {
    if (is_a_refutation(kind)) names.emplace_back(name_of(kind));
  }
  if (names.empty()) return "";
  return fmt::format(": {}{}", fmt::join(names, ", "),
                     proof.has_right_values ? "; its values are proved" : "");
}

}  // namespace

Words proof_table(const Report& report) {
  std::size_t width = 22;
  for (const KernelProof& proof : report.proofs) width = std::max(width, proof.title().size());
  Words lines;
  std::map<std::string, std::set<std::string>> outside;
  for (const KernelProof& proof : report.proofs) {
    if (proof.is_out_of_scope()) {
      outside[proof.findings[0].what].insert(proof.subject.op);
      continue;
    }
    if (lines.empty())
      lines.push_back(fmt::format("  {:<{}}{:>8}  verdict", "op and type", width, "shapes"));
    lines.push_back(fmt::format("  {:<{}}{:>8}  {}{}", proof.title(), width, proof.shapes.size(),
                                name_of(proof.verdict()), kinds_in(proof)));
  }
  if (!lines.empty() && !outside.empty()) lines.emplace_back();
  for (const auto& [why, ops] : outside)
    lines.push_back(fmt::format("Not proved, since {}: {}.", why, fmt::join(ops, ", ")));
  return lines;
}

Words proof_claim(const Report& report) {
  if (std::ranges::all_of(report.proofs, &Words::empty, &KernelProof::shapes)) return {};
  return {
      "A proof is for every element and every legal prepared parameter, at the shapes that "
      "--report",
      text("lists. It is about the source as ", report.context.proof_reading,
           " reads it, and not about a binary.")};
}

Words lines_of(const ProofFinding& finding) {
  Words lines{finding.in_words()};
  if (!finding.shape.empty()) lines.push_back("shape:    " + finding.shape);
  if (!finding.replay.empty()) lines.push_back("replayed: " + finding.replay);
  if (!finding.vectors.empty()) lines.push_back("case:     " + finding.vectors);
  return lines;
}

std::vector<FindingBlock> finding_blocks(const Report& report) {
  constexpr std::size_t kMostOtherLines = 5;
  struct Alike {
    const ProofFinding* first;
    Words titles = {};
    Words lines = {};  // of source
  };
  const auto add_once = [](Words& all, const std::string& one) {
    if (std::ranges::count(all, one) == 0) all.push_back(one);
  };
  std::map<std::pair<Finding, std::string>, Alike> by_slip;
  for (const KernelProof& proof : report.proofs) {
    for (const ProofFinding& one :
         proof.is_out_of_scope() ? std::span<const ProofFinding>() : proof.findings) {
      const std::string line = one.place.substr(0, one.place.find(", called from"));
      const std::string file = line.substr(0, line.rfind(':'));
      std::string slip = (file.empty() ? proof.title() : file) + one.what;
      std::erase_if(slip, [](unsigned char c) { return std::isdigit(c) != 0; });
      Alike& alike = by_slip.try_emplace({one.kind, slip}, &one).first->second;
      add_once(alike.titles, proof.title());
      add_once(alike.lines, line);
    }
  }
  std::vector<FindingBlock> blocks;
  for (const auto& [slip, alike] : by_slip) {
    const std::size_t others = alike.titles.size() - 1;
    FindingBlock& block = blocks.emplace_back(
        FindingBlock{is_a_refutation(slip.first),
                     alike.titles[0] + (others == 0 ? "" : text(", and ", others, " more")),
                     lines_of(*alike.first)});
    Words numbers;
    for (const std::string& line : std::span(alike.lines).subspan(1))
      numbers.push_back(line.substr(line.rfind(':') + 1));
    if (numbers.size() > kMostOtherLines + 1) {
      numbers[kMostOtherLines] = text("and ", numbers.size() - kMostOtherLines, " more");
      numbers.resize(kMostOtherLines + 1);
    }
    if (!numbers.empty())
      block.lines.push_back(fmt::format("also at:  line {}", fmt::join(numbers, ", ")));
  }
  return blocks;
}

std::string proof_summary(const Report& report) {
  std::map<Proof, std::uint64_t> counts;
  std::uint64_t shapes = 0;
  std::uint64_t outside = 0;
  for (const KernelProof& proof : report.proofs) {
    ++(proof.is_out_of_scope() ? outside : counts[proof.verdict()]);
    shapes += proof.verdict() == Proof::proved ? proof.shapes.size() : 0;
  }
  Words parts;
  if (counts[Proof::proved] > 0)
    parts.push_back(text(counts[Proof::proved], " proved at ", counted(shapes, "shape")));
  if (counts[Proof::refuted] > 0) parts.push_back(text(counts[Proof::refuted], " refuted"));
  if (counts[Proof::unknown] > 0) parts.push_back(text(counts[Proof::unknown], " unknown"));
  if (outside > 0) parts.push_back(text(outside, " that proofs do not cover"));
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace assay
