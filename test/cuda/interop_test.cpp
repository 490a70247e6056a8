// Also runs on the CPU backend, which must refuse to give CUDA's handles.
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

TEST(Interop, InAKernelAnAccessorIsAPointer) {
  sycl::buffer<int> values(4);
  sycl::queue().submit([&](sycl::handler& h) {
    const sycl::accessor all(values, h);
    const sycl::local_accessor<int> local(1, h);
    h.parallel_for(sycl::nd_range<1>(1, 1), [=](sycl::nd_item<1>) {
      *sycl::get_native<cuda>(local) = 9;
      sycl::get_native<cuda>(all)[2] = local[0];
    });
  });
  EXPECT_EQ(values.get_host_access()[2], 9);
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

TEST_F(CudaInterop, APlatformIsItsDevices) {
  const sycl::platform own = q.get_device().get_platform();
  EXPECT_EQ(sycl::get_native<cuda>(own).size(), own.get_devices().size());
  EXPECT_EQ(sycl::make_platform<cuda>(sycl::get_native<cuda>(own)), own);
  EXPECT_TRUE(throws(errc::invalid, "platform", [] { sycl::make_platform<cuda>({9999}); }));
}

TEST_F(CudaInterop, KernelsRunInAContextOfTheProgram) {
  CUcontext own = nullptr, current = nullptr;
#if CUDA_VERSION >= 13000
  DRIVER(cuCtxCreate, &own, nullptr, 0, sycl::get_native<cuda>(q.get_device()));
#else
  DRIVER(cuCtxCreate, &own, 0, sycl::get_native<cuda>(q.get_device()));
#endif
  DRIVER(cuCtxPopCurrent, &current);
  {
    const sycl::context adopted = sycl::make_context<cuda>(own);
    adopted.ext_pisycl_add_deleter([&] { own = nullptr; });
    EXPECT_EQ(sycl::get_native<cuda>(adopted), own);
    sycl::queue inside(adopted, q.get_device());
    int* const value = sycl::malloc_device<int>(1, inside);
    DRIVER(cuPointerGetAttribute, &current, CU_POINTER_ATTRIBUTE_CONTEXT,
           sycl::bit_cast<CUdeviceptr>(value));
    EXPECT_EQ(current, own);
    int seen = 0;
    inside.copy(value, &seen, 1, inside.single_task([=] { *value = 7; })).wait();
    EXPECT_EQ(seen, 7);
    sycl::free(value, inside);
    EXPECT_TRUE(throws(errc::invalid, "another context",
                       [&] { sycl::make_queue<cuda>(sycl::get_native<cuda>(q), adopted); }));
  }
  ASSERT_EQ(own, nullptr);
  DRIVER(cuCtxDestroy, current);
}

TEST_F(CudaInterop, ImagesAreCopiedFromAnArrayAndWriteBackToIt) {
  const CUDA_ARRAY3D_DESCRIPTOR shape{2, 0, 0, CU_AD_FORMAT_FLOAT, 4};
  CUarray array = nullptr;
  std::vector<float> texels{1, 2, 3, 4, 5, 6, 7, 8};
  DRIVER(cuArray3DCreate, &array, &shape);
  DRIVER(cuMemcpyHtoA, array, 0, texels.data(), 32);
  EXPECT_TRUE(throws(errc::invalid, "1 dimensions",
                     [&] { sycl::make_unsampled_image<cuda, 2>(array, context); }));
  {
    auto source = sycl::make_sampled_image<cuda>(array, context,
                                                 {sycl::addressing_mode::clamp,
                                                  sycl::coordinate_normalization_mode::unnormalized,
                                                  sycl::filtering_mode::linear});
    auto target = sycl::make_unsampled_image<cuda>(array, context);
    EXPECT_EQ(sycl::get_native<cuda>(target), array);
    q.submit([&](sycl::handler& h) {
      const auto in = source.get_access<sycl::float4>(h);
      const auto out = target.get_access<sycl::float4, sycl::access_mode::write>(h);
      h.single_task([=] { out.write(1, in.read(1.0F)); });
    });
    q.submit([&](sycl::handler& h) {
       const auto in = source.get_access<sycl::float4>(h);
       h.host_task([=](const sycl::interop_handle& native) {
         float first = 0;
         DRIVER(cuCtxSetCurrent, native.get_native_context<cuda>());
         DRIVER(cuMemcpyAtoH, &first, native.get_native_mem<cuda>(in), 0, sizeof first);
         EXPECT_EQ(first, 1);
       });
     }).wait();
  }
  DRIVER(cuMemcpyAtoH, texels.data(), array, 0, 32);
  EXPECT_THAT(texels, testing::ElementsAre(1, 2, 3, 4, 3, 4, 5, 6));
  DRIVER(cuArrayDestroy, array);
}

TEST_F(CudaInterop, TheDeviceTellsItsFreeMemoryAndItsAddress) {
  namespace intel = sycl::ext::intel::info::device;
  const sycl::device gpu = q.get_device();
  EXPECT_THAT(gpu.get_info<intel::free_memory>(),
              testing::AllOf(testing::Gt(0U),
                             testing::Lt(gpu.get_info<sycl::info::device::global_mem_size>())));
  EXPECT_THAT(gpu.get_info<intel::pci_address>(), testing::MatchesRegex(".+:..:..\\.."));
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
    EXPECT_EQ(sycl::get_native<cuda>(after), signal);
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
    const auto bundle =
        sycl::make_kernel_bundle<cuda, sycl::bundle_state::executable>(module, context);
    EXPECT_THAT(sycl::get_native<cuda>(bundle), testing::ElementsAre(module));
    ASSERT_EQ(bundle.get_kernel_ids().size(), 1);
    EXPECT_STREQ(bundle.get_kernel_ids()[0].get_name(), "add");
    sycl::kernel add = sycl::make_kernel<cuda>(function, context);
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
    add = bundle.get_kernel(bundle.get_kernel_ids()[0]);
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
