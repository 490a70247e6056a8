#include "libraries.hpp"

namespace {
void launch(sycl::queue& queue, int* result) {
  queue.single_task([=] { *result = 2; });
}
} // namespace

void launch_twin(sycl::queue& queue, int* result) { launch(queue, result); }
