#include <fmt/format.h>
#include <fmt/ranges.h>

#include "reference/affine/print.h"
#include "reference/core/error.h"
#include "tools/assay/commands.h"
#include "tools/assay/proofs.h"
#include "vectors/format/json_writer.h"

namespace assay::cli {
namespace {

using namespace affine;

std::vector<std::string> column_names(const Flattening& flat) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < flat.folded.variables(); ++i)
    names.push_back(to_text(flat.folded.variable(i)));
  for (std::size_t i = 0; i < flat.locals.size(); ++i) names.push_back(fmt::format("q{}", i));
  return names;
}

std::string linear_text(const Row& row, const std::vector<std::string>& names) {
  std::string sum;
  for (std::size_t i = 0; i < row.size(); ++i) {
    const bool is_constant = i + 1 == row.size();
    if (row[i] == 0 && (!is_constant || !sum.empty())) continue;
    const std::string size = fmt::format("{}", row[i]).substr(row[i] < 0 ? 1 : 0);
    if (!sum.empty() || row[i] < 0)
      sum += fmt::format(fmt::runtime(sum.empty() ? "{}" : " {} "), row[i] < 0 ? '-' : '+');
    if (is_constant) return sum + size;
    sum += size == "1" ? names[i] : size + " * " + names[i];
  }
  return sum;
}

std::string bounds_text(const Local& local, const std::string& name,
                        const std::vector<std::string>& names) {
  if (local.is_opaque) return "opaque";
  return fmt::format("{0} * {1} <= {2} <= {0} * {1} + {3}", local.divisor(), name,
                     linear_text(local.lhs, names), local.divisor() - 1);
}

std::string simplified_text(const Flattening& flat) {
  const Map map = simplified(flat);
  return is_within_limits(map) ? to_text(map) : "(too large to write out)";
}

void print_text(const Flattening& flat, const Certificate& certificate) {
  const std::vector<std::string> names = column_names(flat);
  fmt::print("folded      {}\ncolumns     {}{}1\n", to_text(flat.folded), fmt::join(names, ", "),
             names.empty() ? "" : ", ");
  for (const Row& row : flat.rows)
    fmt::print("row         [{}]  {}\n", fmt::join(row, ", "), linear_text(row, names));
  for (std::size_t i = 0; i < flat.locals.size(); ++i) {
    const std::string& name = names[flat.folded.variables() + i];
    fmt::print("local       {} = {}  ({})\n", name, to_text(flat.locals[i].text),
               bounds_text(flat.locals[i], name, names));
  }
  fmt::print("simplified  {}\nverdict     {}{}\n", simplified_text(flat),
             name_of(certificate.verdict),
             certificate.verdict == Proof::proved ? fmt::format(", in {} steps", certificate.steps)
                                                  : " at " + certificate.failed_step);
}

void print_json(const Flattening& flat, const Certificate& certificate) {
  JsonWriter out;
  out.begin_object().member("parsed", to_text(flat.folded)).key("rows").begin_array();
  for (const Row& row : flat.rows) out.list(row);
  out.end_array().key("locals").begin_array();
  for (const Local& local : flat.locals) out.value(to_text(local.text));
  out.end_array().key("defs").begin_array();
  for (const Local& local : flat.locals) {
    if (local.is_opaque) {
      out.raw("null");
    } else {
      out.begin_object()
          .key("dividend")
          .list(local.lhs)
          .member("divisor", local.divisor())
          .end_object();
    }
  }
  out.end_array()
      .member("simplified", simplified_text(flat))
      .member("verdict", name_of(certificate.verdict));
  fmt::print("{}", out.end_object().line());
}

}  // namespace

int flatten(const std::string& map_or_file, const ProofOptions& options) {
  const Map map = read_map_argument(map_or_file, "map");
  const auto result = flatten_map(map);
  if (const auto* failure = std::get_if<FlattenFailure>(&result)) {
    if (options.json)
      fmt::print("{}",
                 JsonWriter().begin_object().member("error", failure->message).end_object().line());
    throw Error("not flattened: " + failure->message);
  }
  const auto& flat = std::get<Flattening>(result);
  QueryFiles queries(options.smt);
  const Certificate certificate = Prover(prover_options(options, queries)).certify(map, flat);
  queries.commit();
  (options.json ? print_json : print_text)(flat, certificate);
  return exit_status(certificate.verdict);
}

}  // namespace assay::cli
