#include "conformance/link/greeting.h"

#include <bit>

#include "conformance/kit/src/protocol.h"
#include "conformance/link/fields.h"
#include "reference/core/text.h"

namespace assay {
namespace {

constexpr int kLargestWindow = 4096;

Greeting::Entry read_entry(std::string_view payload) {
  Greeting::Entry entry;
  for (const Field& field : read_fields(payload, ASSAY_ENTRY_ABSENT)) {
    if (field.tag == ASSAY_ENTRY_OP) entry.op = field.value;
    if (field.tag == ASSAY_ENTRY_TYPES) entry.types = field.value;
    if (field.tag == ASSAY_ENTRY_LIMITS) entry.limits = field.value;
    if (field.tag == ASSAY_ENTRY_PROFILE) entry.profile = field.value;
    if (field.tag == ASSAY_ENTRY_MODEL) entry.model = field.value;
    if (field.tag == ASSAY_ENTRY_PREPARED) entry.prepared = field.integer() != 0;
    if (field.tag == ASSAY_ENTRY_IN_PLACE) entry.in_place = field.integer() != 0;
    if (field.tag == ASSAY_ENTRY_FUNCTION) entry.function = field.value;
    if (field.tag == ASSAY_ENTRY_ABSENT) entry.is_absent = field.integer() != 0;
  }
  return entry;
}

}  // namespace

Greeting read_greeting(std::string_view payload) {
  Greeting greeting;
  std::int64_t version = 0;
  for (const Field& field : read_fields(payload, ASSAY_GREETING_UNCHECKED)) {
    switch (field.tag) {
      case ASSAY_GREETING_VERSION: version = field.integer(); break;
      case ASSAY_GREETING_NAME: greeting.name = field.value; break;
      case ASSAY_GREETING_FRAME_LIMIT:
        greeting.frame_limit = field.integer(ASSAY_LEAST_FRAME_LIMIT, ASSAY_GREATEST_FRAME_LIMIT);
        break;
      case ASSAY_GREETING_WINDOW: greeting.window = field.integer(1, kLargestWindow); break;
      case ASSAY_GREETING_MEMORY: greeting.memory = field.integer(); break;
      case ASSAY_GREETING_ALIGNMENT: greeting.alignment = field.integer(); break;
      case ASSAY_GREETING_OVER_READ: greeting.over_read = field.integer(); break;
      case ASSAY_GREETING_FENCES: greeting.fences = field.integer() != 0; break;
      case ASSAY_GREETING_BATCHES: greeting.batches = field.integer() != 0; break;
      case ASSAY_GREETING_ENTRY: greeting.entries.push_back(read_entry(field.value)); break;
      case ASSAY_GREETING_SWEEPS: greeting.sweeps = field.integer() != 0; break;
      case ASSAY_GREETING_FRESH: greeting.is_fresh = field.integer() != 0; break;
      case ASSAY_GREETING_GUARDS: greeting.guards = field.integer() != 0; break;
      case ASSAY_GREETING_READ_ONLY: greeting.read_only = field.integer() != 0; break;
      case ASSAY_GREETING_UNCHECKED: greeting.unchecked = field.value; break;
      default: break;
    }
  }
  if (version == 0) throw Malformed("it has no version");
  if (version != ASSAY_PROTOCOL_VERSION) {
    throw Malformed(text("it speaks protocol ", version, ", and this assay speaks ",
                         int{ASSAY_PROTOCOL_VERSION}));
  }
  if (greeting.alignment > ASSAY_FULL_ALIGNMENT || std::popcount(greeting.alignment) > 1) {
    throw Malformed(text("its alignment, ", greeting.alignment, ", is no power of two up to 64"));
  }
  return greeting;
}

}  // namespace assay
