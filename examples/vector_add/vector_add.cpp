// Adds two vectors on the best device present.
//
//     sycl++ -O2 vector_add.cpp -o vector_add
#include <sycl/sycl.hpp>

#include <cstdio>
#include <stdexcept>
#include <vector>

int main() try {
  constexpr std::size_t n = 1024;
  std::vector<float> a(n), b(n), sum(n);
  for (std::size_t i = 0; i < n; ++i) {
    a[i] = i;
    b[i] = 2 * i;
  }

  sycl::queue queue;
  {
    // At the end of this scope the buffers wait for the kernel and write back to the vectors.
    sycl::buffer a_buffer{a}, b_buffer{b}, sum_buffer{sum};
    queue.submit([&](sycl::handler& h) {
      sycl::accessor left{a_buffer, h, sycl::read_only};
      sycl::accessor right{b_buffer, h, sycl::read_only};
      sycl::accessor out{sum_buffer, h, sycl::write_only, sycl::no_init};
      h.parallel_for(sycl::range{n}, [=](sycl::id<1> i) { out[i] = left[i] + right[i]; });
    });
  }

  for (std::size_t i = 0; i < n; ++i)
    if (sum[i] != 3 * i) throw std::runtime_error("wrong sum");
  std::printf("Added %zu numbers on %s\n", n,
              queue.get_device().get_info<sycl::info::device::name>().c_str());
} catch (const std::exception& error) {
  std::fprintf(stderr, "vector_add: %s\n", error.what());
  return 1;
}
