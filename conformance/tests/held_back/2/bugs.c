#include "bugs.h"

#include <string.h>

bug_id active_bug = NO_BUG;

bool switch_on_bug(const char* name) {
#define BUG_NAME(bug) #bug,
  static const char* const names[] = {FOR_EACH_BUG(BUG_NAME)};
  for (int id = 0; id < NO_BUG; ++id) {
    if (strcmp(name, names[id]) != 0) continue;
    active_bug = (bug_id)id;
    return true;
  }
  return false;
}
