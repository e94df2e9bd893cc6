#include "vectors/format/json_writer.h"

#include <cmath>
#include <nlohmann/json.hpp>

namespace assay {

JsonWriter& JsonWriter::raw(std::string_view json) {
  if (after_value_) text_ += ',';
  text_ += json;
  after_value_ = true;
  return *this;
}

JsonWriter& JsonWriter::open(char bracket) {
  raw({&bracket, 1});
  after_value_ = false;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  text_ += bracket;
  after_value_ = true;
  return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  text_ += ':';
  after_value_ = false;
  return *this;
}

JsonWriter& JsonWriter::value(std::string_view string) {
  return raw(nlohmann::json(string).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

JsonWriter& JsonWriter::value(float number) {
  if (std::isnan(number)) return value("nan");
  const std::string digits = fmt::format("{}", double{number});
  if (std::isinf(number)) return value(digits);
  return raw(digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits);
}

}  // namespace assay
