// A stand-in for AMD's runtime, with two GPUs. It runs no code object: a kernel prints its number.
// No command runs before something waits for it.
#pragma once

#include <pi/gpu_kernel.h>

#include <array>
#include <string>
#include <vector>

namespace fake {

struct launch {
  std::string symbol;
  std::array<unsigned, 3> grid;
  pi_gpu_launch argument;
  int device;
};

struct record {
  std::vector<launch> launches;
  int waits = 0;
};

[[gnu::visibility("default")]] record& seen();

} // namespace fake
