#include "common.hpp"

#include <algorithm>

namespace runtime_test {
namespace {

namespace about = sycl::info::device;
using scheme = sycl::info::partition_property;
using domain = sycl::info::partition_affinity_domain;

struct SubDevices : testing::Test {
  void SetUp() override {
    const auto schemes = device.get_info<about::partition_properties>();
    if (std::ranges::count(schemes, scheme::partition_equally) != 0) return;
    EXPECT_TRUE(throws(errc::feature_not_supported, "partitioned", [&] { equally(1); }));
    GTEST_SKIP() << "the device cannot be partitioned by compute units";
  }
  std::vector<sycl::device> equally(std::size_t count) const {
    return device.create_sub_devices<scheme::partition_equally>(count);
  }
  std::vector<sycl::device> by_counts(const std::vector<std::size_t>& counts) const {
    return device.create_sub_devices<scheme::partition_by_counts>(counts);
  }

  const sycl::device device;
  const std::size_t units = device.get_info<about::max_compute_units>();
};

TEST_F(SubDevices, KnowHowTheyWereMade) {
  EXPECT_EQ(equally(1).size(), units);
  EXPECT_EQ(equally(1), equally(1));
  const auto parts = by_counts({0, units - 1, 0, 1});
  ASSERT_EQ(parts.size(), 2U);
  EXPECT_EQ(parts[0].get_info<about::max_compute_units>(), units - 1);
  EXPECT_EQ(parts[0].get_info<about::parent_device>(), device);
  EXPECT_EQ(parts[0].get_info<about::partition_type_property>(), scheme::partition_by_counts);
  EXPECT_EQ(parts[1].get_info<about::partition_max_sub_devices>(), 0U);
  for (const domain each : device.get_info<about::partition_affinity_domains>()) {
    const auto split = device.create_sub_devices<scheme::partition_by_affinity_domain>(each);
    ASSERT_GT(split.size(), 1U);
    const auto used = split[0].get_info<about::partition_type_affinity_domain>();
    EXPECT_EQ(used == each, each != domain::next_partitionable);
  }
}

TEST_F(SubDevices, BadRequestsAreRefused) {
  EXPECT_TRUE(throws(errc::invalid, "compute units", [&] { equally(0); }));
  EXPECT_TRUE(throws(errc::invalid, "compute units", [&] { equally(units + 1); }));
  EXPECT_TRUE(throws(errc::invalid, "piDevicePartition", [&] { by_counts({1, SIZE_MAX}); }));
  EXPECT_TRUE(throws(errc::feature_not_supported, "affinity domain", [&] {
    device.create_sub_devices<scheme::partition_by_affinity_domain>(domain::not_applicable);
  }));
  EXPECT_TRUE(throws(errc::invalid, "not a device of the context",
                     [&] { sycl::queue(sycl::context(equally(1)[0]), device); }));
}

TEST_F(SubDevices, ShareBuffersAndUsmInTheirParentsContextOrTheirOwn) {
  const auto parts = by_counts({1, units - 1});
  for (const auto& context : {sycl::context(device), sycl::context(parts)}) {
    std::vector<int> values(100'000);
    int* const step = sycl::malloc_shared<int>(1, parts[1], context);
    EXPECT_EQ(sycl::get_pointer_device(step, context), parts[1]);
    *step = 3;
    {
      sycl::buffer buffer(values);
      sycl::queue queues[] = {sycl::queue(context, parts[0]), sycl::queue(context, parts[1])};
      for (int i = 0; i < 10; ++i)
        queues[i % 2].submit([&](sycl::handler& cgh) {
          const sycl::accessor data(buffer, cgh);
          cgh.parallel_for(values.size(), [=](sycl::id<1> at) { data[at] += *step; });
        });
    }
    sycl::free(step, context);
    EXPECT_EQ(values, std::vector(values.size(), 30));
  }
}

} // namespace
} // namespace runtime_test
