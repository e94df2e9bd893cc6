// What the numbers in a model file stand for, so that a report can name what assay lacks.
#pragma once

#include <string>

namespace assay {

// "ADD_N", as TFLite and Circle spell it.
std::string builtin_name(int code);

// As a case spells it. For a type that no case has, a word that ElementType does not know.
std::string tensor_type_name(int code);

}  // namespace assay
