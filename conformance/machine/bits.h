// What a register or some bytes hold: runs of bits, each cut from a term, a pointer or a constant.
//
// Packing, shifting by a constant and storing only move such runs. So the lanes of a packed word
// come out as the terms that went in, and no solver has to see that.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "oracle/exact/term.h"

namespace assay::machine {

using exact::Interval;
using exact::Term;
using exact::Value;

// The run cannot go on. `what` completes "the kernel ...".
struct Unmodelled {
  std::string what;
};

// The run must be repeated, once with this truth and once without it.
struct Split {
  Term truth;
};

using ObjectId = std::int32_t;

struct Pointer {
  ObjectId object;
  std::int64_t offset;
};

// Gives a term for bits that were never set.
class UnsetSource {
 public:
  virtual ~UnsetSource() = default;
  virtual Term any_value(int width) = 0;
};

class Bits {
 public:
  static constexpr int kWidestNumber = 64;

  Bits() = default;
  // Modulo 2^width.
  Bits(const Term& value, int width);
  Bits(Pointer pointer, int width);
  static Bits unset(UnsetSource& source, int width);
  // Any use of these but a copy is Unmodelled. The text must outlive them.
  static Bits withheld(const char* what, int width);

  int width() const { return width_; }
  Bits slice(int low, int width) const;
  Bits lane(int index, int width) const { return slice(index * width, width); }
  Bits with(int low, const Bits& part) const;
  // Above those that it has.
  Bits& append(const Bits& high);

  // These three throw Unmodelled or Split unless it is a number.
  Term as_signed() const;
  Term as_unsigned() const;
  // Some term with these low bits. It serves sums, products and left shifts, and needs no wrapping.
  Term up_to_wrapping() const;

  std::optional<Pointer> as_pointer() const;
  bool is_constant() const { return more_.empty() && first_.kind == Run::Kind::constant; }
  bool has_unset_bits() const;
  bool operator==(const Bits&) const = default;

  friend Bits select(const Term& truth, const Bits& if_true, const Bits& if_false);
  friend Bits bitwise(exact::Kind kind, const Bits& a, const Bits& b);

 private:
  struct Run {
    // A torn run would hold one of two pointers. Its term is the truth that chooses.
    enum class Kind : std::uint8_t { constant, term, pointer, unset, withheld, torn };

    bool operator==(const Run&) const = default;
    bool is_a_number() const {
      return kind == Kind::constant || kind == Kind::term || kind == Kind::unset;
    }
    Run slice(int from, int count) const;
    bool absorb(const Run& next);
    Term up_to_wrapping() const;

    Kind kind = Kind::constant;
    std::uint8_t low = 0;
    std::uint8_t width = 0;
    std::int32_t id = 0;          // of a term or an object
    std::int64_t number = 0;      // a constant with its sign extended, or an offset
    const void* owner = nullptr;  // the graph, the source or the text
  };

  static Bits repeated(Run run, int width);
  void push(const Run& run);
  std::size_t runs() const { return width_ == 0 ? 0 : 1 + more_.size(); }
  const Run& run(std::size_t index) const { return index == 0 ? first_ : more_[index - 1]; }
  bool is_a_number() const;
  // The bits at which a run of either ends.
  static std::vector<int> ends_of(const Bits& a, const Bits& b);

  Run first_;
  std::vector<Run> more_;
  int width_ = 0;
};

// `kind` is bit_and, bit_or or bit_xor.
Bits bitwise(exact::Kind kind, const Bits& a, const Bits& b);

inline Bits zero_extended(Bits x, int width) { return x.append({0, width - x.width()}); }

}  // namespace assay::machine
