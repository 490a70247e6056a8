// One buffer on the device under test and on native_cpu at once.
#include <sycl/sycl.hpp>

#include <gmock/gmock.h>

#include <cstdlib>

namespace {

TEST(TwoBackends, ShareTheHalvesOfOneBufferAndSwapThem) {
  const char* const tested = std::getenv("ONEAPI_DEVICE_SELECTOR");
  ASSERT_NE(tested, nullptr);
  setenv("ONEAPI_DEVICE_SELECTOR", (std::string("native_cpu:*;") + tested).c_str(), 1);
  const std::vector<sycl::device> devices = sycl::device::get_devices();
  sycl::queue queues[] = {sycl::queue(devices.front()), sycl::queue(devices.back())};
  ASSERT_NE(queues[0].get_backend(), queues[1].get_backend());

  constexpr std::size_t half = 1 << 16;
  std::vector<unsigned> values(2 * half, 1), expected(2 * half, 1);
  {
    sycl::buffer whole(values);
    sycl::buffer<unsigned> halves[] = {{whole, 0, half}, {whole, half, half}};
    for (unsigned round = 0; round < 6; ++round) {
      for (const unsigned side : {0, 1}) {
        queues[(side + round) % 2].submit([&](sycl::handler& h) {
          const sycl::accessor part(halves[side], h);
          h.parallel_for(half, [=](std::size_t i) { part[i] = part[i] * 3 + i + side; });
        });
        for (std::size_t i = 0; i < half; ++i) (expected[side * half + i] *= 3) += i + side;
      }
      queues[round % 2].submit([&](sycl::handler& h) {
        const sycl::accessor all(whole, h);
        h.parallel_for(half, [=](std::size_t i) { all[i] ^= all[i + half]; });
      });
      for (std::size_t i = 0; i < half; ++i) expected[i] ^= expected[i + half];
    }
  }
  EXPECT_TRUE(values == expected);
}

} // namespace
