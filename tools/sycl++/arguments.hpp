#pragma once

#include <string>
#include <vector>

namespace pisycl {

struct clang_arguments {
  std::vector<std::string> arguments;
  std::vector<std::string> warnings;
  bool links_runtime = true; ///< False for a partial link or a precompiled header.
};

/// Turns the arguments of sycl++, with response files expanded, into those of clang++. Throws
/// std::runtime_error for a DPC++ option whose effect we cannot give.
clang_arguments translate(const std::vector<std::string>& arguments);

} // namespace pisycl
