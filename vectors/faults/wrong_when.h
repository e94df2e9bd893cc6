#pragma once

namespace assay {

// The placement of buffers under which a kernel is wrong.
enum class WrongWhen { always, aligned, misaligned };

}  // namespace assay
