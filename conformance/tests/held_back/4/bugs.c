#include "bugs.h"

#include <string.h>

bug_id active_bug = no_bug;

#define BUG_ENTRY(name) {#name, bug_##name},

bool switch_on_bug(const char* name) {
  static const struct {
    const char* name;
    bug_id id;
  } bugs[] = {FOR_EACH_BUG(BUG_ENTRY)};
  for (size_t i = 0; i < sizeof bugs / sizeof *bugs; ++i) {
    if (strcmp(name, bugs[i].name) == 0) {
      active_bug = bugs[i].id;
      return true;
    }
  }
  return false;
}
