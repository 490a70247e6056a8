// Runs a different kernel before, in and after main. Prints their results, and whether main has
// LLVM in its address space.
#include <sycl/sycl.hpp>

#include <cstdio>
#include <dlfcn.h>

namespace {

template <int Value>
void run_kernel() {
  sycl::queue queue;
  int* result = sycl::malloc_shared<int>(1, queue);
  queue.single_task([=] { *result = Value; }).wait_and_throw();
  std::printf("%d ", *result);
  sycl::free(result, queue);
}

// Made after the driver starts and before the JIT is loaded, so it is destroyed after the JIT's
// statics and before the driver's.
const struct late_user {
  sycl::device device;
  /// These drivers have ended before it, since they go on loading parts of themselves.
  bool is_too_late = device.get_backend() == sycl::backend::opencl ||
                     device.get_backend() == sycl::backend::ext_oneapi_level_zero;

  ~late_user() {
    try {
      run_kernel<3>();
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
  std::printf(dlopen("libLLVM.so.22.1", RTLD_LAZY | RTLD_NOLOAD) ? "compiled " : "cached ");
  if (late.is_too_late) run_kernel<3>();
}
