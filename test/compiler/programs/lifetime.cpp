// Runs a different kernel before, in and after main. Prints their results, and whether main has
// LLVM in its address space.
#include <sycl/sycl.hpp>

#include <cstdio>
#include <fstream>

namespace {

template <int Value>
void run_kernel(bool prints = true) {
  sycl::queue queue;
  int* result = sycl::malloc_shared<int>(1, queue);
  queue.single_task([=] { *result = Value; }).wait_and_throw();
  if (prints || *result != Value) std::printf("%d ", *result);
  sycl::free(result, queue);
}

/// It may be in a namespace that dlopen does not see.
bool has_llvm() {
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);)
    if (line.ends_with("/libLLVM.so.22.1")) return true;
  return false;
}

// Made after the driver starts and before the JIT is loaded, so it is destroyed after the JIT's
// statics and before the driver's.
const struct late_user {
  sycl::device device;
  /// These drivers may have ended before it, since they go on loading parts of themselves.
  bool is_too_late = device.get_backend() == sycl::backend::opencl ||
                     device.get_backend() == sycl::backend::ext_oneapi_level_zero;

  ~late_user() {
    try {
      run_kernel<3>(!is_too_late);
    } catch (const sycl::exception& error) {
      if (!is_too_late || !std::strstr(error.what(), "exiting")) std::printf("%s", error.what());
    }
  }
} late;

const struct early_user {
  early_user() { run_kernel<1>(); }
} early;

} // namespace

int main() {
  run_kernel<2>();
  std::printf(has_llvm() ? "compiled " : "cached ");
  if (late.is_too_late) run_kernel<3>();
}
