// Holds the answer that a file gives against the reference's.
#pragma once

#include "vectors/format/case_json.h"

namespace assay {

// The case with the reference's answer. Throws Error, naming the case and each profile that does
// give the file's answer, if the file allows what the reference does not.
Golden verified(StoredCase stored, const Profile& profile);

}  // namespace assay
