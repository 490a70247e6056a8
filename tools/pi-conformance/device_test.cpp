// Platforms, devices and their queries.
#include "fixture.hpp"

#include <thread>

namespace conformance {
namespace {

struct Device : device_fixture {};
DEVICE_SUITE(Device);

#define NAME(name, value) name,

TEST_P(Device, AnswersEveryQuery) {
  for (const auto name : {PI_PLATFORM_INFOS(NAME)}) {
    if (name == PI_PLATFORM_INFO_EXTENSIONS) continue;
    std::size_t size = 0;
    CALL(piPlatformGetInfo, GetParam().platform, name, 0, nullptr, &size);
    EXPECT_GT(size, 1U) << name;
  }
  for (const auto name : {PI_DEVICE_INFOS(NAME)}) {
    const std::uint64_t features = number(PI_DEVICE_INFO_FEATURES);
    const bool is_promised =
        (name == PI_DEVICE_INFO_FREE_MEMORY && (features & PI_FEATURE_FREE_MEMORY)) ||
        (name == PI_DEVICE_INFO_PCI_ADDRESS && (features & PI_FEATURE_PCI_ADDRESS));
    if (name >= PI_DEVICE_INFO_PARTITIONS && !is_promised) continue;
    std::size_t size = 0;
    CALL(piDeviceGetInfo, device, name, 0, nullptr, &size);
    EXPECT_GT(size, 1U) << name;
    if (name == PI_DEVICE_INFO_MAX_WORK_ITEM_SIZES) EXPECT_EQ(size, 3 * sizeof(std::uint64_t));
  }
  EXPECT_NE(text(PI_DEVICE_INFO_NAME), "");
  EXPECT_LE(number(PI_DEVICE_INFO_TYPE), PI_DEVICE_TYPE_ACCELERATOR);
  EXPECT_GT(number(PI_DEVICE_INFO_COMPUTE_UNITS), 0U);
  EXPECT_GT(number(PI_DEVICE_INFO_MAX_WORK_GROUP_SIZE), 0U);
}

TEST_P(Device, HasTheEntriesThatItsFeaturesNeed) {
  const std::uint64_t features = number(PI_DEVICE_INFO_FEATURES);
  EXPECT_TRUE((features & PI_FEATURE_PROFILING) == 0 || pi.piEventGetProfilingInfo);
  EXPECT_TRUE((features & PI_FEATURE_USM_HOST) == 0 || pi.piextUSMHostAlloc);
  EXPECT_TRUE((features & PI_FEATURE_USM_SHARED) == 0 || pi.piextUSMSharedAlloc);
}

TEST_P(Device, RefusesAnUnknownQueryAndTooLittleRoom) {
  char room[8];
  EXPECT_REFUSAL(PI_ERROR_UNSUPPORTED, piDeviceGetInfo, device, pi_device_info(9999), 8, room,
                 nullptr);
  EXPECT_REFUSAL(PI_ERROR_INVALID_VALUE, piDeviceGetInfo, device, PI_DEVICE_INFO_NAME, 1, room,
                 nullptr);
}

TEST_P(Device, ListsStayWithinTheirCapacity) {
  pi_device found[2] = {};
  std::uint32_t count = 0;
  CALL(piDevicesGet, GetParam().platform, 0, found, &count);
  EXPECT_THAT(found, testing::Each(nullptr));
  EXPECT_GT(count, 0U);
  CALL(piDevicesGet, GetParam().platform, 1, found, &count);
  EXPECT_THAT(found, testing::ElementsAre(testing::NotNull(), nullptr));
}

TEST_P(Device, EachThreadHasItsOwnLastError) {
  char room = 0;
  EXPECT_REFUSAL(PI_ERROR_INVALID_VALUE, piDeviceGetInfo, device, PI_DEVICE_INFO_NAME, 1, &room,
                 nullptr);
  const std::string own_message = last_error();
  std::thread([&] { pi.piextUSMFree(context, &room); }).join();
  EXPECT_EQ(last_error(), own_message);
}

TEST_P(Device, SubDevicesAreTheSameEachTimeAndRunCommands) {
  if (!pi.piDevicePartition || (number(PI_DEVICE_INFO_PARTITIONS) & PI_PARTITION_BY_COUNTS) == 0)
    unsupported("partitioning by counts");
  const std::uint64_t counts[] = {1, 1};
  pi_device parts[2] = {}, again[2] = {};
  std::uint32_t count = 0;
  for (pi_device* out : {parts, again})
    CALL(piDevicePartition, device, PI_PARTITION_BY_COUNTS, 2, counts, 2, out, &count);
  ASSERT_EQ(count, 2U);
  EXPECT_NE(parts[0], parts[1]);
  EXPECT_THAT(again, testing::ElementsAreArray(parts));

  pi_queue part = nullptr;
  CALL(piQueueCreate, context, parts[1], PI_QUEUE_DEFAULT, &part);
  at_end([part] { return pi.piQueueRelease(part); });
  auto* const flag = upload(bytes(8));
  wait(set_late(part, flag));
  EXPECT_EQ(download(flag, 1)[0] % 2, 1);

  const std::uint64_t too_many = number(PI_DEVICE_INFO_COMPUTE_UNITS) + 1;
  EXPECT_REFUSAL(PI_ERROR_INVALID_VALUE, piDevicePartition, device, PI_PARTITION_BY_COUNTS, 1,
                 &too_many, 2, parts, &count);
}

} // namespace
} // namespace conformance
