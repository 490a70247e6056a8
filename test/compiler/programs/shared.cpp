#include <sycl/khr/split_headers/version.hpp>

[[gnu::visibility("default")]] SYCL_EXTERNAL int from_shared(int x) { return x + 1; }
