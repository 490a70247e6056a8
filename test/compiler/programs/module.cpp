// Built twice, with different values under the same names.
#include "libraries.hpp"

SYCL_EXTERNAL int module_value() { return VALUE; }

void launch_module(sycl::queue& queue, int* result) {
  queue.single_task([=] {
    // Long enough to be running when the module is closed.
    for (volatile int i = 0; i < 200'000; i = i + 1) {
    }
    *result = module_value();
  });
}
