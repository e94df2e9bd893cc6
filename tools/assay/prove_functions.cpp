// `assay prove` on the functions of a .mlir file.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>

#include "conformance/launch/mlir_backends.h"
#include "conformance/prove/file_prover.h"
#include "reference/affine/parse.h"
#include "reference/core/error.h"
#include "reports/record/wording.h"
#include "tools/assay/proofs.h"
#include "vectors/format/files.h"

namespace assay::cli {
namespace {

using Names = std::map<std::string, std::string>;
using Decided = ir::Refinement::Verdict;

constexpr std::array<std::string_view, 5> kVerdictNames{"proved", "disputed", "unknown", "refuted",
                                                        "refused"};

std::string_view word_for(Decided verdict) {
  return kVerdictNames.at(static_cast<std::size_t>(verdict));
}

std::string renamed(const std::string& code, const Names& names) {
  std::string out;
  for (std::size_t at = 0; at < code.size();) {
    const std::size_t end =
        code[at] == '%' ? code.find_first_of(" ,:#)[]", at) : code.find('%', at);
    const std::string part = code.substr(at, end - at);
    out += names.contains(part) ? names.at(part) : part;
    at = end;
  }
  return out;
}

// With the names that the files give their values.
struct Shown {
  Shown(const ir::FunctionProof& decided, const ir::MlirFile& before, const ir::MlirFile* after)
      : proof(decided) {
    if (proof.refinement.verdict == Decided::proved ||
        proof.refinement.verdict == Decided::too_large)
      return;
    names_before = before.names_in(*proof.original);
    if (after && proof.result) {
      names_after = after->names_in(*proof.result);
    } else {
      std::ranges::copy_if(names_before, std::inserter(names_after, names_after.end()),
                           [](const auto& one) { return one.first.starts_with("%arg"); });
    }
  }

  const ir::FunctionProof& proof;
  Names names_before;
  Names names_after;
};

std::string values_text(const ir::TraceLine& line) {
  if (!line.undefined.empty()) return text("undefined behaviour: ", line.undefined);
  Words values;
  for (const ir::TracedValue& one : line.values) values.push_back(one.text());
  return fmt::format("{}", fmt::join(values, "; "));
}

std::string trace_text(const char* side, const std::vector<ir::TraceLine>& lines,
                       const Names& names) {
  constexpr std::size_t kWidestCode = 64;
  std::size_t width = 0;
  for (const ir::TraceLine& line : lines)
    width = std::max(width, std::min(renamed(line.code, names).size(), kWidestCode));
  std::string out = text("  ", side, ":\n");
  for (const ir::TraceLine& line : lines)
    out += fmt::format("    {:<{}}  // {}\n", printable(renamed(line.code, names)), width,
                       values_text(line));
  return out;
}

std::string proof_text(const Shown& shown, const std::string& file) {
  const ir::FunctionProof& proof = shown.proof;
  const auto& [verdict, reason, example, assumptions] = proof.refinement;
  std::string line =
      text(file, ":", proof.original->location.line, ": ", proof.name, ": ", word_for(verdict));
  if (!proof.pass.empty()) line += " after " + proof.pass;
  if (verdict == Decided::proved) {
    line += " by " + reason;
    if (!assumptions.empty()) line += fmt::format(" ({})", fmt::join(assumptions, "; "));
  } else if (verdict == Decided::disputed) {
    line += ": it is wrong if " + reason;
  } else if (!reason.empty()) {
    line += ": " + renamed(reason, shown.names_before);
  }
  if (!example) return printable(line) + "\n";
  return text(printable(line), "\n  ", printable(renamed(example->summary(), shown.names_before)),
              "\n", trace_text("before", example->before, shown.names_before),
              trace_text("after", example->after, shown.names_after));
}

void write_trace(JsonWriter& out, const std::vector<ir::TraceLine>& lines, const Names& names) {
  out.begin_array();
  for (const ir::TraceLine& line : lines)
    out.begin_object()
        .member("code", renamed(line.code, names))
        .member("input", line.is_input)
        .member("value", values_text(line))
        .end_object();
  out.end_array();
}

std::string proof_json(const Shown& shown, const std::string& file) {
  const ir::FunctionProof& proof = shown.proof;
  const auto& [verdict, reason, example, assumptions] = proof.refinement;
  JsonWriter out;
  out.begin_object()
      .member("id", proof.name)
      .member("file", file)
      .member("line", proof.original->location.line)
      .member("verdict", word_for(verdict));
  if (!proof.pass.empty()) out.member("pass", proof.pass);
  if (!reason.empty())
    out.member(verdict == Decided::proved ? "method" : "reason",
               renamed(reason, shown.names_before));
  out.key("assumptions").begin_array();
  for (const std::string& one : assumptions) out.value(one);
  out.end_array().member("microseconds", static_cast<std::int64_t>(proof.seconds * 1e6));
  if (example) {
    out.key("witness").begin_object().member("difference", example->difference);
    write_trace(out.key("before"), example->before, shown.names_before);
    write_trace(out.key("after"), example->after, shown.names_after);
    out.end_object();
  }
  return out.end_object().text() + "\n";
}

bool holds_a_module(const std::string& argument) {
  std::error_code not_a_path;
  if (!std::filesystem::is_regular_file(argument, not_a_path)) return false;
  // A map has a brace only in a comment.
  const std::string source = read_file(argument, ir::kMostFileBytes);
  return source.find('{') != std::string::npos &&
         std::holds_alternative<affine::ParseError>(affine::parse(source));
}

class Totals {
 public:
  void add(Decided verdict) { ++counts_[verdict]; }

  // A refutation outranks what could not be done.
  int conclude(const std::string& file, const std::string& errors, bool prints) const {
    std::size_t all = 0;
    Words parts;
    for (const auto& [verdict, count] : counts_) {
      all += count;
      parts.push_back(text(with_commas(count), " ", word_for(verdict)));
    }
    if (prints && all > 1) fmt::print("{}: {}\n", counted(all, "function"), fmt::join(parts, ", "));
    std::fflush(stdout);
    fmt::print(stderr, "{}", errors);
    if (counts_.contains(Decided::refuted)) return exit_status(Proof::refuted);
    if (!errors.empty()) throw Error("mlir-opt cannot read all of the input");
    if (all == 0) throw Error(file + ": has no function with a body");
    if (counts_.contains(Decided::too_large))
      throw Error(
          text(file, ": ", counted(counts_.at(Decided::too_large), "function"), " past a limit"));
    return exit_status(counts_.size() == 1 && counts_.contains(Decided::proved) ? Proof::proved
                                                                                : Proof::unknown);
  }

 private:
  std::map<Decided, std::size_t> counts_;
};

}  // namespace

bool asks_about_functions(const ProofOptions& options) {
  return !options.passes.empty() || std::ranges::any_of(options.maps, holds_a_module);
}

int prove_functions(const ProofOptions& options) {
  Words files = options.maps;
  Words passes;
  // --pass takes all the words after it.
  for (const std::string& word : options.passes)
    (word.ends_with(".mlir") ? files : passes).push_back(word);
  if (files.size() != (passes.empty() ? 2 : 1))
    throw Error("prove takes two .mlir files, or one and --pass");
  if (!options.assumption.empty())
    throw Error(
        "--assume is for two maps; in a function, clamp the value with arith.maxsi and "
        "arith.minsi");
  if (options.certify) throw Error("--certify is for maps");
  const std::string mlir_opt = find_mlir_opt(options.mlir_build);
  const Words flags = flags_of_passes(mlir_opt, passes);
  const ir::MlirFile before(files[0], mlir_opt);
  const auto after = passes.empty() ? std::make_unique<ir::MlirFile>(files[1], mlir_opt) : nullptr;
  QueryFiles queries(options.smt);
  ir::FileProver prover(mlir_opt, {options.budget.value_or(ir::RefinerOptions::kDefaultWork),
                                   options.index_bits, queries.log()});
  Totals totals;
  const auto report = [&](const ir::FunctionProof& proof) {
    totals.add(proof.refinement.verdict);
    fmt::print("{}", (options.json ? proof_json : proof_text)(Shown(proof, before, after.get()),
                                                              before.name));
    std::fflush(stdout);
  };
  after ? prover.prove(before, *after, report) : prover.prove(before, flags, report);
  queries.commit();
  return totals.conclude(before.name, before.errors + (after ? after->errors : ""), !options.json);
}

}  // namespace assay::cli
