// The driver's own objects. What a plugin gives, it must take back.
#include "fixture.hpp"

namespace conformance {
namespace {

struct Native : device_fixture {};
DEVICE_SUITE(Native);

TEST_P(Native, ADeviceHasOneHandle) {
  std::uintptr_t first = 1, second = 2;
  for (std::uintptr_t* handle : {&first, &second})
    CALL_OPTIONAL(piextDeviceGetNativeHandle, device, handle);
  EXPECT_EQ(first, second);
}

TEST_P(Native, AContextLeadsBackToItsDevice) {
  std::uintptr_t handle = 0;
  CALL_OPTIONAL(piextContextGetNativeHandle, context, device, &handle);
  pi_device found = nullptr;
  CALL_OPTIONAL(piextNativeContextGetDevice, GetParam().platform, handle, &found);
  EXPECT_EQ(found, device);
}

TEST_P(Native, AQueueCanBeSharedAndIsNotOwned) {
  std::uintptr_t handle = 0;
  CALL_OPTIONAL(piextQueueGetNativeHandle, queue, &handle);
  pi_device found = nullptr;
  pi_queue twin = nullptr;
  CALL_OPTIONAL(piextQueueCreateWithNativeHandle, context, handle, &found, &twin);
  EXPECT_EQ(found, device);
  auto* const flag = upload(bytes(8));
  set_late(twin, flag);
  CALL(piQueueRelease, twin);
  EXPECT_EQ(download(flag, 1)[0] % 2, 1);
}

TEST_P(Native, AnEventOrdersAnotherQueue) {
  auto* const flag = upload(bytes(8));
  const pi_event event = set_late(make_queue(), flag);
  std::uintptr_t handle = 0;
  CALL_OPTIONAL(piextEventGetNativeHandle, event, &handle);
  CALL_OPTIONAL(piextEnqueueNativeEventWait, queue, handle);
  EXPECT_EQ(download(flag, 1)[0] % 2, 1);
}

TEST_P(Native, AKernelKeepsItsHandle) {
  std::uintptr_t handle = 0, again = 0;
  CALL_OPTIONAL(piextKernelGetNativeHandle, make_kernel("add_ids"), &handle);
  pi_kernel twin = nullptr;
  CALL_OPTIONAL(piextKernelCreateWithNativeHandle, context, device, handle, &twin);
  at_end([twin] { return pi.piKernelRelease(twin); });
  CALL(piextKernelGetNativeHandle, twin, &again);
  EXPECT_EQ(again, handle);
}

TEST_P(Native, AnAddressLeadsToItsAllocation) {
  auto* const memory = allocate(100);
  pi_usm_allocation found{};
  CALL_OPTIONAL(piextNativeMemGetAllocInfo, context, reinterpret_cast<std::uintptr_t>(memory + 50),
                &found);
  EXPECT_THAT(found, testing::FieldsAre(PI_USM_DEVICE, device, memory, 100U));
}

} // namespace
} // namespace conformance
