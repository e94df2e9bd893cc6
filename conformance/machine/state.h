// What one run of a kernel has besides its registers: memory, the conditions under which it has
// come to the present instruction, and what it must not have done on the way.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <unordered_set>

#include "conformance/llvm/module.h"
#include "conformance/machine/bits.h"

namespace assay::machine {

// Places in the module. Inside a header, `caller` is the line of a source file that led there.
struct Site {
  auto operator<=>(const Site&) const = default;

  int place = -1;
  int caller = -1;
};

enum class Breach { bounds, read_only, unset, overflow, shift, division, undefined };

struct Obligation {
  Term holds;
  Breach breach;
  Site site;
  std::string detail = {};  // it completes "the kernel ..."
};
using Excused = std::set<std::pair<Breach, Site>>;

// Of two addresses. It stands in for an object, and can only be read through.
struct Choice {
  Term truth;
  Bits if_true;
  Bits if_false;
};

struct Object {
  std::string name;
  std::int64_t alignment = 1;
  std::vector<Bits> bytes = {};
  bool is_defined = true;  // or neither its size nor its content is known
  bool is_read_only = false;
  bool is_alive = true;
  bool is_a_local = false;
  // Elsewhere an unset byte may be padding, and counts only if a result comes to depend on it.
  bool must_be_set_first = false;
  // Merging two arms makes a term of a byte that one of them left unset. This object then has a
  // byte for each of those here, which is 1 where that one is unset.
  std::optional<ObjectId> still_unset = {};
  std::size_t slack = 0;  // bytes past its end that may be read
  bool was_written = false;
  std::optional<Term> address = {};
  std::optional<Choice> choice = {};
};

class State final : public UnsetSource {
 public:
  // It assumes those truths, and does not look for the breaches that are excused.
  State(exact::Graph& terms, int bits_of_a_pointer, std::span<const Term> assumed, Excused excused);

  // Its bytes are unset.
  Bits allocate(Object object, std::int64_t size);
  Object& object(ObjectId id) { return objects_[id]; }
  ObjectId objects() const { return static_cast<ObjectId>(objects_.size()); }
  void release(ObjectId id);
  // At the start and the end of a local variable's block.
  void begin_life(ObjectId id);
  void end_life(ObjectId id);

  // As `select` does, but a reference such as std::max returns can still be read.
  Bits choose(const Term& truth, const Bits& if_true, const Bits& if_false);
  // Nothing if it is no pointer. Throws Split for a choice.
  std::optional<Pointer> pointer_in(const Bits& address) const;

  // A breach leaves an obligation, and the run goes on.
  Bits load(const Bits& address, int bits);
  void store(const Bits& address, const Bits& value);
  void copy(const Bits& to, const Bits& from, std::int64_t size);
  void fill(const Bits& to, const Bits& byte, std::int64_t size);

  Bits moved(const Bits& address, std::int64_t bytes) const;
  // Where an object lies is an unknown, of which only the alignment is given.
  Term as_integer(const Bits& address);
  Bits as_address(const Bits& integer);

  // With what is assumed put in.
  Term settled(const Term& truth) const;
  // Throws Split or Unmodelled unless it has one value. `role` is such as "an address".
  Value the_value_of(const Term& term, std::string_view role);

  bool is_excused(Breach breach) const { return excused_.contains({breach, site}); }
  void require(const Term& truth, Breach breach, const std::string& detail = {});
  Term any_value(int width) override;

  // The stores of one arm of a branch.
  struct Store {
    Pointer at;
    Bits bits;
  };
  void begin_arm() { journals_.emplace_back(); }
  // Undoes them, and returns what they left.
  std::vector<Store> end_arm();
  void join(const Term& truth, const std::vector<Store>& if_true,
            const std::vector<Store>& if_false);

  exact::Graph& graph;
  int pointer_bits;
  Site site;
  Term path = 1;
  std::vector<Obligation> obligations;
  std::map<exact::Id, Site> unset_values;
  // By object and alignment. Runs that follow from a split share them, or it would decide nothing.
  using Addresses = std::map<std::pair<ObjectId, std::int64_t>, Term>;
  std::shared_ptr<Addresses> addresses = std::make_shared<Addresses>();
  // The flags GE of the DSP extension, while they are known.
  std::optional<std::array<Term, 4>> greater_or_equal;

 private:
  // Nothing, after leaving an obligation, if the bytes are not the kernel's to touch.
  std::optional<Pointer> reach(const Bits& address, std::int64_t size, bool writes);
  void require_to_be_set(Pointer at, std::int64_t size);
  Bits read(Pointer at, std::int64_t size);
  void write(Pointer at, const Bits& value);
  // A write of the kernel's own.
  void set(Pointer at, const Bits& value);
  void note_unset_bytes(Pointer at, const Term& truth, const Bits& if_true, const Bits& if_false);

  std::deque<Object> objects_;
  std::map<exact::Id, Value> known_;
  Excused excused_;
  std::unordered_set<exact::Id> required_;
  std::map<exact::Id, ObjectId> by_address_;
  std::vector<std::vector<Store>> journals_;
};

}  // namespace assay::machine
