// Changes to a recorded program, for the profiles and for the predictions of faults.
#pragma once

#include <functional>
#include <string_view>

#include "reference/lane/word.h"

namespace assay::frame {

Word word_named(Program& program, std::string_view name);

// Changes the value of a named step, and so of all that follows it.
void change_step(Program& program, std::string_view name,
                 const std::function<Word(Word right)>& change);

// Sets the two parameters that stand for a ratio.
void set_ratio(Program& program, std::string_view multiplier, std::string_view shift, double ratio,
               int extra_shift = 0);

}  // namespace assay::frame
