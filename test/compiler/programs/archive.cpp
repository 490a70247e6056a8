#include <sycl/khr/split_headers/version.hpp>

SYCL_EXTERNAL int from_shared(int x);

SYCL_EXTERNAL int from_archive(int x) { return 10 * from_shared(x); }
