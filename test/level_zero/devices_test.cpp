// Several devices, sub-devices, and the aspects that come from the driver's extensions.
#include "environment.hpp"

#include <sycl/sycl.hpp>

#include <gmock/gmock.h>

namespace {

/// Has each device in turn add one to each element, and gives the result.
std::vector<int> increment_on_each(const sycl::context& context,
                                   const std::vector<sycl::device>& devices) {
  std::vector<int> values(10'000);
  sycl::buffer<int> buffer(values.data(), values.size());
  for (int round = 0; round < 3; ++round)
    for (const sycl::device& each : devices)
      sycl::queue(context, each).submit([&](sycl::handler& h) {
        const sycl::accessor all(buffer, h);
        h.parallel_for(buffer.get_range(), [=](sycl::id<1> i) { ++all[i]; });
      });
  const sycl::host_accessor result(buffer);
  return {result.begin(), result.end()};
}

TEST(Devices, ABufferMigratesBetweenTwoDevicesOfOneContext) {
  const std::vector<sycl::device> devices = sycl::platform().get_devices();
  if (devices.size() < 2) GTEST_SKIP() << "it needs two devices";
  EXPECT_THAT(increment_on_each(sycl::context(devices), devices),
              testing::Each(3 * devices.size()));
}

TEST(Devices, ABufferMigratesBetweenSubDevices) {
  using namespace sycl::info;
  for (const sycl::device& whole : sycl::platform().get_devices()) {
    if (whole.get_info<device::partition_affinity_domains>().empty()) continue;
    const auto parts = whole.create_sub_devices<partition_property::partition_by_affinity_domain>(
        partition_affinity_domain::numa);
    EXPECT_THAT(increment_on_each(sycl::context(parts), parts), testing::Each(3 * parts.size()));
    return;
  }
  GTEST_SKIP() << "it needs a device with sub-devices";
}

TEST(Devices, TellTheirPciAddress) {
  const sycl::device device;
  if (!is_on_test_driver() && !device.has(sycl::aspect::ext_intel_pci_address))
    GTEST_SKIP() << "the driver lacks the extension";
  EXPECT_THAT(device.get_info<sycl::ext::intel::info::device::pci_address>(),
              testing::MatchesRegex("[0-9a-f]{4}:[0-9a-f]{2}:[0-9a-f]{2}\\.[0-7]"));
}

TEST(Devices, TellTheirFreeMemory) {
  const sycl::device device;
  if (!is_on_test_driver() && !device.has(sycl::aspect::ext_intel_free_memory))
    GTEST_SKIP() << "the driver tells it only with ZES_ENABLE_SYSMAN=1";
  const std::uint64_t free = device.get_info<sycl::ext::intel::info::device::free_memory>();
  EXPECT_GT(free, 0U);
  EXPECT_LE(free, device.get_info<sycl::info::device::global_mem_size>());
}

} // namespace
