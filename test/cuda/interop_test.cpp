// Runs on every backend: one that is not CUDA must refuse to give CUDA's handles.
#include <support/errors.hpp>
#include <support/shared_array.hpp>

#include <sycl/sycl.hpp>

#include <gmock/gmock.h>

#include <cuda.h>
#include <dlfcn.h>

using support::throws;
using sycl::errc;

#define QUOTED(symbol) #symbol
/// Calls the driver, which the program cannot link to on a machine without one.
#define DRIVER(name, ...)                                                                          \
  EXPECT_EQ(reinterpret_cast<decltype(&name)>(                                                     \
                dlsym(dlopen("libcuda.so.1", RTLD_LAZY), QUOTED(name)))(__VA_ARGS__),              \
            CUDA_SUCCESS)

namespace {

constexpr auto cuda = sycl::backend::ext_oneapi_cuda;
constexpr auto cpu = sycl::backend::ext_oneapi_native_cpu;

TEST(Interop, AHostTaskReachesTheStartOfItsBuffersOnTheDevice) {
  sycl::queue q;
  sycl::buffer<int> whole(256), other(1);
  std::ranges::fill(sycl::host_accessor(whole), 1);
  sycl::buffer<int> half(whole, 128, 128);
  const sycl::accessor stranger(other);
  q.submit([&](sycl::handler& h) {
    const sycl::accessor part(half, h, 4, 2);
    h.host_task([=](const sycl::interop_handle& native) {
      if (native.get_backend() == cpu) {
        native.get_native_mem<cpu>(part)[3] = 7;
        EXPECT_TRUE(
            throws(errc::invalid, "command group", [&] { native.get_native_mem<cpu>(stranger); }));
        EXPECT_TRUE(
            throws(errc::backend_mismatch, "cuda", [&] { native.get_native_queue<cuda>(); }));
        return;
      }
      DRIVER(cuCtxSetCurrent, native.get_native_context<cuda>());
      DRIVER(cuMemsetD32Async, native.get_native_mem<cuda>(part) + 3 * sizeof(int), 7, 1,
             native.get_native_queue<cuda>());
    });
  });
  const sycl::host_accessor result(whole);
  EXPECT_THAT((std::vector{result[130], result[131], result[132]}), testing::ElementsAre(1, 7, 1));
}

TEST(Interop, AnotherBackendHasNoCudaHandles) {
  const sycl::queue q;
  if (q.get_backend() == cuda) GTEST_SKIP() << "the device is CUDA's";
  EXPECT_TRUE(throws(errc::backend_mismatch, "not of cuda", [&] { sycl::get_native<cuda>(q); }));
  EXPECT_TRUE(throws(errc::backend_mismatch, "not of cuda",
                     [&] { sycl::make_queue<cuda>(nullptr, q.get_context()); }));
}

class CudaInterop : public testing::Test {
protected:
  void SetUp() override {
    if (q.get_backend() != cuda) GTEST_SKIP() << "the device is not CUDA's";
    DRIVER(cuCtxSetCurrent, sycl::get_native<cuda>(context));
  }

  /// Sets `*flag` to 1, after long enough that a missing wait shows.
  static sycl::event set_late(sycl::queue& on, int* flag) {
    return on.single_task([=] {
      for (volatile int spins = 0; spins < 500'000; spins = spins + 1) {
      }
      *flag = 1;
    });
  }

  sycl::context context{sycl::device()};
  sycl::queue q{context, sycl::device(), sycl::property::queue::in_order()};
  support::shared_array<int> flags{q, 2};
  CUdeviceptr second_flag = sycl::bit_cast<CUdeviceptr>(flags.data() + 1);
};

TEST_F(CudaInterop, DevicesAndContextsComeBackFromTheirHandles) {
  const CUdevice native = sycl::get_native<cuda>(q.get_device());
  EXPECT_EQ(sycl::make_device<cuda>(native), q.get_device());
  CUcontext primary = nullptr;
  DRIVER(cuDevicePrimaryCtxRetain, &primary, native);
  EXPECT_EQ(sycl::get_native<cuda>(sycl::make_context<cuda>(primary)), primary);
  DRIVER(cuDevicePrimaryCtxRelease, native);
  EXPECT_TRUE(throws(errc::invalid, "9999", [] { sycl::make_device<cuda>(9999); }));
  EXPECT_TRUE(throws(errc::invalid, "null", [] { sycl::make_context<cuda>(nullptr); }));
}

TEST_F(CudaInterop, AQueueWaitsForNativeWorkInItsStream) {
  sycl::queue other(context, q.get_device());
  const sycl::event late = set_late(other, flags.data());
  const CUstream stream = sycl::get_native<cuda>(q);
  DRIVER(cuStreamWaitEvent, stream, sycl::get_native<cuda>(late), 0);
  DRIVER(cuMemcpyDtoDAsync, second_flag, second_flag - sizeof(int), sizeof(int), stream);
  EXPECT_THAT(flags.values(), testing::Each(1));
}

TEST_F(CudaInterop, AStreamAndAnEventOfTheProgramOrderSyclCommands) {
  CUstream stream = nullptr;
  CUevent signal = nullptr;
  DRIVER(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING);
  DRIVER(cuEventCreate, &signal, CU_EVENT_DISABLE_TIMING);
  {
    sycl::queue adopted = sycl::make_queue<cuda>(stream, context);
    EXPECT_EQ(sycl::get_native<cuda>(adopted), stream);
    set_late(adopted, flags.data());
    DRIVER(cuEventRecord, signal, stream);
    const sycl::event after = sycl::make_event<cuda>(signal, context);
    DRIVER(cuEventDestroy, signal);
    q.copy(flags.data(), flags.data() + 1, 1, after);
    EXPECT_THAT(flags.values(), testing::Each(1));
    adopted.wait();
  }
  DRIVER(cuStreamDestroy, stream);
}

TEST_F(CudaInterop, ABufferWorksInNativeMemoryAndWritesBackToIt) {
  CUdeviceptr memory = 0;
  DRIVER(cuMemAlloc, &memory, 64 * sizeof(int));
  auto* const address = sycl::bit_cast<int*>(memory);
  set_late(q, flags.data());
  const sycl::event filled = q.fill(address, 5, 64);
  {
    auto tail = sycl::make_buffer<cuda, int>(memory + 60 * sizeof(int), context, filled);
    ASSERT_EQ(tail.size(), 4);
    tail.get_host_access()[3] += 2;
  }
  q.copy(address + 62, flags.data(), 2);
  EXPECT_THAT(flags.values(), testing::ElementsAre(5, 7));
  DRIVER(cuMemFree, memory);
  EXPECT_TRUE(
      throws(errc::invalid, "not within", [&] { sycl::make_buffer<cuda, int>(64, context); }));
}

TEST_F(CudaInterop, ANativeKernelTakesAccessorsAndValues) {
  constexpr auto source = R"(
    .version 8.1
    .target sm_70
    .address_size 64
    .visible .entry add(.param .u32 amount, .param .u64 values) {
      .reg .b32 %amount, %thread, %threads, %block, %old;
      .reg .b64 %at;
      ld.param.u32 %amount, [amount];
      ld.param.u64 %at, [values];
      mov.u32 %thread, %tid.x;
      mov.u32 %threads, %ntid.x;
      mov.u32 %block, %ctaid.x;
      mad.lo.u32 %thread, %block, %threads, %thread;
      mad.wide.u32 %at, %thread, 4, %at;
      atom.add.u32 %old, [%at], %amount;
    })";
  CUmodule module = nullptr;
  CUfunction function = nullptr;
  DRIVER(cuModuleLoadData, &module, source);
  DRIVER(cuModuleGetFunction, &function, module, "add");
  std::vector<int> values(1000), expected(1000);
  std::fill_n(expected.begin(), 999, 3);
  std::fill_n(expected.begin(), 64, 13);
  {
    const sycl::kernel add = sycl::make_kernel<cuda>(function, context);
    EXPECT_EQ(sycl::get_native<cuda>(add), function);
    EXPECT_EQ(add.get_info<sycl::info::kernel::num_args>(), 2);
    sycl::buffer buffer(values);
    const auto launch = [&](auto space, auto amount) {
      q.submit([&](sycl::handler& h) {
        h.set_args(amount, sycl::accessor(buffer, h));
        h.parallel_for(space, add);
      });
    };
    launch(sycl::range(999), 3);
    launch(sycl::nd_range<1>(64, 32), 10);
    EXPECT_TRUE(
        throws(errc::kernel_argument, "number or size", [&] { launch(sycl::range(1), 1.0); }));
    EXPECT_TRUE(throws(errc::kernel_argument, "argument 0", [&] {
      q.submit([&](sycl::handler& h) {
        h.set_arg(1, flags.data());
        h.single_task(add);
      });
    }));
  }
  EXPECT_EQ(values, expected);
  DRIVER(cuModuleUnload, module);
}

} // namespace
