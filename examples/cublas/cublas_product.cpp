// Calls cuBLAS on SYCL buffers: a kernel fills two matrices, and a host task multiplies them.
#include <sycl/sycl.hpp>

#include <cublas_v2.h>
#include <cuda_runtime_api.h>

#include <cstdio>
#include <memory>
#include <stdexcept>

namespace {

constexpr auto cuda = sycl::backend::ext_oneapi_cuda;
constexpr int n = 256;

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}

void rethrow(const sycl::exception_list& errors) {
  for (const auto& error : errors) std::rethrow_exception(error);
}

} // namespace

int main() try {
  sycl::queue queue([](const sycl::device& d) { return d.get_backend() == cuda ? 1 : -1; },
                    rethrow);
  sycl::buffer<float, 2> a({n, n}), b({n, n}), c({n, n});

  queue.submit([&](sycl::handler& h) {
    const sycl::accessor left(a, h, sycl::write_only, sycl::no_init);
    const sycl::accessor right(b, h, sycl::write_only, sycl::no_init);
    h.parallel_for(a.get_range(), [=](sycl::id<2> at) {
      left[at] = at[0];
      right[at] = at[1] % 7;
    });
  });

  queue.submit([&](sycl::handler& h) {
    const sycl::accessor left(a, h, sycl::read_only), right(b, h, sycl::read_only);
    const sycl::accessor product(c, h, sycl::write_only, sycl::no_init);
    h.host_task([=](const sycl::interop_handle& native) {
      const auto memory = [&](const auto& matrix) {
        return sycl::bit_cast<float*>(native.get_native_mem<cuda>(matrix));
      };
      cudaSetDevice(native.get_native_device<cuda>());
      cublasHandle_t blas = nullptr;
      check(cublasCreate(&blas));
      const std::unique_ptr<cublasContext, decltype(&cublasDestroy)> owner(blas, cublasDestroy);
      check(cublasSetStream(blas, native.get_native_queue<cuda>()));
      // cuBLAS reads columns where SYCL has rows, which swaps the factors.
      const float one = 1, zero = 0;
      check(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, memory(right), n,
                        memory(left), n, &zero, memory(product), n));
    });
  });
  queue.wait_and_throw();

  const sycl::host_accessor product(c, sycl::read_only);
  for (int row = 0; row < n; ++row)
    for (int column = 0; column < n; ++column)
      if (product[row][column] != n * row * (column % 7)) throw std::runtime_error("wrong product");
  std::printf("Multiplied two %d x %d matrices with cuBLAS\n", n, n);
} catch (const std::exception& error) {
  std::fprintf(stderr, "cublas_product: %s\n", error.what());
  return 1;
}
