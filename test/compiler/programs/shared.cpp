#include <sycl/detail/kernel_entry.hpp>

[[gnu::visibility("default")]] SYCL_EXTERNAL int from_shared(int x) { return x + 1; }
