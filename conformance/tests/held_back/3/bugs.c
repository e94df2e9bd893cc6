#include "bugs.h"

#include <string.h>

bug_id active_bug = no_bug;

#define BUG_NAME(name) #name,

bool switch_on_bug(const char* name) {
  static const char* const names[] = {"", FOR_EACH_BUG(BUG_NAME)};
  for (int id = no_bug + 1; id < bug_id_end; ++id) {
    if (strcmp(name, names[id]) == 0) {
      active_bug = (bug_id)id;
      return true;
    }
  }
  return false;
}
