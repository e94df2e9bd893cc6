#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "assay/property.h"

RC_GTEST_PROP(MySub, Conforms, ()) {
  static const assay::Subject subject("exec:./my_sub", "tfl.sub");
  assay::conforms(subject);
}
