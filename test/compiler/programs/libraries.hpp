// What the libraries of the linking test define.
#pragma once

#include <sycl/sycl.hpp>

/// In a static library that no host code uses: 10 * from_shared(x).
SYCL_EXTERNAL int from_archive(int x);
/// In a shared library: x + 1.
SYCL_EXTERNAL int from_shared(int x);

/// Each writes its own number to `*result`, by a kernel that has the same name in every file.
void launch_twin(sycl::queue& queue, int* result);
extern "C" [[gnu::visibility("default")]] void launch_module(sycl::queue& queue, int* result);
