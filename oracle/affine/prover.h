// Decides whether one map or set refines another: wherever the left has a value, the right has the
// same one. A left side that never has a value proves nothing.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "oracle/affine/domain.h"
#include "oracle/smt/query_log.h"
#include "reference/affine/evaluate.h"
#include "reference/affine/flatten.h"

namespace assay::affine {

struct Witness {
  Point point;
  std::vector<Integer> lhs;
  std::vector<Integer> rhs;                   // empty if it has no value there
  std::optional<BadDivision> undefined = {};  // and then why
};

struct Decision {
  Proof verdict;
  std::string_view method;              // "normal form", "evaluation", "isl" or "Z3"
  std::optional<Witness> witness = {};  // evaluated anew on both maps, whoever found it
  bool certified = false;               // Z3 checked all of a proof
  bool vacuous = false;                 // unknown, because the left side never has a value
};

// Whether a map has a value anywhere. If neither member is set, that is not known.
struct Domain {
  std::optional<Point> point = {};
  bool is_empty = false;
};

struct Certificate {
  Proof verdict = Proof::proved;
  std::size_t steps = 0;
  std::string failed_step = {};
};

struct ProverOptions {
  static constexpr unsigned kDefaultWork = 500000;

  bool certify = false;
  unsigned work = kDefaultWork;  // Z3's resource units, for each query
  QueryLog log = {};
};

// Nothing if the two can be compared; otherwise why not.
std::optional<std::string> mismatch_of_form(const Map& lhs, const Map& rhs);

// It keeps a solver, which is slow to make, so use one for many questions, from one thread.
class Prover {
 public:
  explicit Prover(ProverOptions options = {});
  ~Prover();
  Prover(const Prover&) = delete;
  Prover& operator=(const Prover&) = delete;

  // The maps have one form.
  Decision decide(const Map& lhs, const Map& rhs);

  Domain find_domain(const Map& map);

  // One query, of the direct translation: what anyone would write, and so also what to recheck.
  // It also claims that the left side has a value at a point that it names.
  Decision ask_plain_z3(const Map& lhs, const Map& rhs);

  // Checks the folding, the row of every node, the locals' texts and the rebuilt map.
  Certificate certify(const Map& map, const Flattening& flattening);

 private:
  struct Z3;
  Z3& z3();
  Decision decide(const Map& lhs, const Map& rhs, bool certify);
  // Only where both sides have a value.
  Decision compare_values(const Map& lhs, const Map& rhs, bool certify, const QueryLog& log);
  // Whether each divisor of the right side is positive wherever the left has a value.
  Decision compare_domains(const Map& lhs, const Map& rhs, bool certify);

  ProverOptions options_;
  std::unique_ptr<Z3> z3_;
};

}  // namespace assay::affine
