#pragma once

#include <support/process.hpp>

#include <fstream>
#include <iterator>

/// One of the modules in driver/tests, assembled.
inline std::string spirv_module(const std::string& name) {
  std::ifstream file(support::program_folder() / "../lib/test" / (name + ".spv"), std::ios::binary);
  if (!file) throw std::runtime_error("the module " + name + " was not built");
  return {std::istreambuf_iterator<char>(file), {}};
}
