// libpisycl-jit.so, which lies beside the runtime and is loaded by the first compilation.
#pragma once

#include <pi/jit.h>

#include <string>

namespace sycl::detail {

struct jit_result {
  bool succeeded = false;
  std::string output;    ///< The binary, or else the text of the error.
  std::string llvm_path; ///< The file of the LLVM library that did the work.
};

/// Calls the function of pi/jit.h that is named `function`. Callable from any thread, and from
/// static destructors.
jit_result call_jit(const char* function, const pi_jit_request& request);

std::string jit_path();

/// Changes when the file at `path` is changed, replaced or removed. Does not open it.
std::string stamp_of(const std::string& path);

} // namespace sycl::detail
