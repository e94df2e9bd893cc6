// The inputs of a model, for one pass after another: the user's files, or seeded ones.
#pragma once

#include <string>
#include <vector>

#include "reference/model/walk.h"

namespace assay {

// An array of a file, before it is matched with the model.
struct GivenArray {
  std::string file;
  std::string place;  // for a message: the file, and in a .npz file the name too
  std::string name;   // empty unless the file is a .npz
  Tensor tensor;
};

struct GivenInputs {
  std::vector<std::vector<GivenArray>> files = {};
  std::string sha256 = {};  // one for all
};

// Throws Error, which names the file and the cause.
GivenInputs read_inputs(const std::vector<std::string>& files, std::size_t most_bytes);

// A .npy file is the next input, and a .npz file is a whole pass. Without files there are two
// seeded passes, with null for a tensor that no case could hold. Throws Error with the cause, but
// without the model's name.
std::vector<std::vector<Walk::Held>> passes_for(Walk& walk, const GivenInputs& given,
                                                std::uint64_t seed);

}  // namespace assay
