// HIP's native handles, on both of its platforms.
#include <support/errors.hpp>
#include <support/shared_array.hpp>

#include <sycl/sycl.hpp>

#include <gmock/gmock.h>

#include <dlfcn.h>

using support::throws;
using sycl::errc;
using testing::Each;
using testing::ElementsAre;

namespace {

constexpr auto hip = sycl::backend::ext_oneapi_hip;
using stream_handle = sycl::backend_input_t<hip, sycl::queue>;
using event_handle = sycl::backend_input_t<hip, sycl::event>;

/// Calls AMD's runtime, or on NVIDIA's platform the driver's function of the same meaning. The
/// program can link to neither on a machine without them.
template <class... Arguments>
void call(const char* on_amd, const char* on_nvidia, Arguments... arguments) {
  const bool is_amd = sycl::device().get_info<sycl::info::device::vendor_id>() == 0x1002;
  void* const library = dlopen(is_amd ? PISYCL_HIP_LIBRARY : "libcuda.so.1", RTLD_LAZY);
  ASSERT_TRUE(library) << dlerror();
  void* const function = dlsym(library, is_amd ? on_amd : on_nvidia);
  ASSERT_TRUE(function) << dlerror();
  EXPECT_EQ(reinterpret_cast<int (*)(Arguments...)>(function)(arguments...), 0) << on_amd;
}

void set_word(void* word, int value, stream_handle stream) {
  call("hipMemsetD32Async", "cuMemsetD32Async", word, value, std::size_t{1}, stream);
}

class HipInterop : public testing::Test {
protected:
  void SetUp() override { make_current(); }
  void make_current() const {
    call("hipCtxSetCurrent", "cuCtxSetCurrent", sycl::get_native<hip>(context));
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
};

TEST_F(HipInterop, PlatformsDevicesAndContextsComeBackFromTheirHandles) {
  const sycl::device gpu = q.get_device();
  EXPECT_EQ(sycl::make_platform<hip>(sycl::get_native<hip>(gpu.get_platform())),
            gpu.get_platform());
  EXPECT_EQ(sycl::make_device<hip>(sycl::get_native<hip>(gpu)), gpu);
  const sycl::context adopted = sycl::make_context<hip>(sycl::get_native<hip>(context));
  EXPECT_EQ(sycl::get_native<hip>(adopted), sycl::get_native<hip>(context));
  EXPECT_THAT(adopted.get_devices(), ElementsAre(gpu));
  EXPECT_TRUE(throws(errc::invalid, "null", [] { sycl::make_context<hip>(nullptr); }));
  EXPECT_TRUE(throws(errc::backend_mismatch, "not of cuda",
                     [&] { sycl::get_native<sycl::backend::ext_oneapi_cuda>(q); }));
}

TEST_F(HipInterop, AHostTaskWorksOnItsBufferInTheNativeStream) {
  sycl::buffer<int> values(3);
  std::ranges::fill(sycl::host_accessor(values), 1);
  q.submit([&](sycl::handler& h) {
    const sycl::accessor all(values, h);
    h.host_task([this, all](const sycl::interop_handle& native) {
      make_current();
      set_word(static_cast<int*>(native.get_native_mem<hip>(all)) + 1, 7,
               native.get_native_queue<hip>());
    });
  });
  const sycl::host_accessor result(values);
  EXPECT_THAT(std::vector(result.begin(), result.end()), ElementsAre(1, 7, 1));
}

TEST_F(HipInterop, AQueueWaitsForNativeWorkInItsStream) {
  sycl::queue other(context, q.get_device());
  const sycl::event late = set_late(other, flags.data());
  const stream_handle stream = sycl::get_native<hip>(q);
  call("hipStreamWaitEvent", "cuStreamWaitEvent", stream, sycl::get_native<hip>(late), 0U);
  set_word(flags.data(), 2, stream);
  q.wait();
  other.wait();
  EXPECT_THAT(flags.values(), ElementsAre(2, 0));
}

TEST_F(HipInterop, AStreamAndAnEventOfTheProgramOrderSyclCommands) {
  stream_handle stream = nullptr;
  event_handle signal = nullptr;
  constexpr unsigned non_blocking = 1;
  call("hipStreamCreateWithFlags", "cuStreamCreate", &stream, non_blocking);
  call("hipEventCreateWithFlags", "cuEventCreate", &signal, 0U);
  {
    sycl::queue adopted = sycl::make_queue<hip>(stream, context);
    EXPECT_EQ(sycl::get_native<hip>(adopted), stream);
    set_late(adopted, flags.data());
    call("hipEventRecord", "cuEventRecord", signal, stream);
    const sycl::event after = sycl::make_event<hip>(signal, context);
    EXPECT_EQ(sycl::get_native<hip>(after), signal);
    q.copy(flags.data(), flags.data() + 1, 1, after);
    EXPECT_THAT(flags.values(), Each(1));
    adopted.wait();
  }
  call("hipEventDestroy", "cuEventDestroy_v2", signal);
  call("hipStreamDestroy", "cuStreamDestroy_v2", stream);
}

TEST_F(HipInterop, ABufferWorksInNativeMemoryAndWritesBackToIt) {
  int* memory = nullptr;
  call("hipMalloc", "cuMemAlloc_v2", &memory, 1024 * sizeof(int));
  const sycl::event filled = q.fill(memory, 5, 1024);
  {
    auto tail = sycl::make_buffer<hip, int>(memory + 1020, context, filled);
    ASSERT_EQ(tail.size(), 4);
    tail.get_host_access()[3] += 2;
  }
  q.copy(memory + 1022, flags.data(), 2);
  EXPECT_THAT(flags.values(), ElementsAre(5, 7));
  call("hipFree", "cuMemFree_v2", memory);
  int pageable = 0;
  EXPECT_TRUE(throws(errc::invalid, "not within",
                     [&] { sycl::make_buffer<hip, int>(&pageable, context); }));
}

class marker;

TEST_F(HipInterop, AKernelIsANativeFunction) {
  q.single_task<marker>([flag = flags.data()] { *flag = 1; });
  const auto bundle = sycl::get_kernel_bundle<marker, sycl::bundle_state::executable>(context);
  const auto function = sycl::get_native<hip>(bundle.get_kernel<marker>());
  constexpr int max_threads_per_block = 0;
  int threads = 0;
  call("hipFuncGetAttribute", "cuFuncGetAttribute", &threads, max_threads_per_block, function);
  EXPECT_GT(threads, 0);
  EXPECT_EQ(sycl::get_native<hip>(sycl::make_kernel<hip>(function, context)), function);
  EXPECT_THAT(flags.values(), ElementsAre(1, 0));
}

} // namespace
