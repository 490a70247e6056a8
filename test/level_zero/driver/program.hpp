// Turns SPIR-V into OpenCL programs. Nothing here needs the driver's lock, and a module that cannot
// be built throws build_error.
#pragma once

#include "opencl.hpp"
#include "spirv.hpp"

namespace ze_test {

using program = opencl_owner<cl_program>;

struct module_code {
  std::string spirv;
  /// Those of the build flags that OpenCL takes.
  std::string options;
  /// The bytes of the specialization constants that are set, by SpecId.
  std::map<uint32_t, std::string> constants;
  /// OpenCL's executable, if the code comes from a native binary that has one.
  std::string executable;
};

std::string opencl_options(const char* build_flags);

program build(const module_code& code);
program link(const std::vector<const module_code*>& parts);

/// The native binary holds all of the code, so that it can still be linked. `built` may be null.
std::string to_native(const module_code& code, cl_program built);
module_code from_native(std::string_view binary);

} // namespace ze_test
