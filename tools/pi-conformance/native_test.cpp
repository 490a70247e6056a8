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
  pi_context twin = nullptr;
  CALL_OPTIONAL(piextContextCreateWithNativeHandle, GetParam().platform, handle, &twin);
  at_end([twin] { return pi.piContextRelease(twin); });
  std::vector<pi_device> members(64);
  std::uint32_t count = 0;
  CALL(piextContextGetDevices, twin, members.size(), members.data(), &count);
  members.resize(count);
  EXPECT_THAT(members, testing::Contains(device));
  std::uintptr_t again = 0;
  CALL(piextContextGetNativeHandle, twin, device, &again);
  EXPECT_EQ(again, handle);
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
  pi_event twin = nullptr;
  CALL_OPTIONAL(piextEventCreateWithNativeHandle, context, handle, &twin);
  own(twin);
  CALL(piEnqueueEventsWait, queue, 1, &twin, nullptr);
  EXPECT_EQ(download(flag, 1)[0] % 2, 1);
}

TEST_P(Native, AKernelKeepsItsHandle) {
  std::uintptr_t handle = 0, again = 0;
  CALL_OPTIONAL(piextKernelGetNativeHandle, make_kernel("add_ids"), &handle);
  pi_kernel twin = nullptr;
  CALL_OPTIONAL(piextKernelCreateWithNativeHandle, context, handle, &twin);
  at_end([twin] { return pi.piKernelRelease(twin); });
  CALL(piextKernelGetNativeHandle, twin, &again);
  EXPECT_EQ(again, handle);
}

TEST_P(Native, AProgramKeepsItsHandleAndNamesItsKernels) {
  std::uintptr_t handle = 0, again = 0;
  CALL_OPTIONAL(piextKernelGetNativeProgram, make_kernel("add_ids"), &handle);
  pi_program twin = nullptr;
  CALL_OPTIONAL(piextProgramCreateWithNativeHandles, context, 1, &handle, PI_PROGRAM_EXECUTABLE,
                &twin);
  at_end([twin] { return pi.piProgramRelease(twin); });
  CALL(piextProgramGetNativeHandle, twin, &again);
  EXPECT_EQ(again, handle);
  char names[256] = "";
  CALL_OPTIONAL(piProgramGetInfo, twin, PI_PROGRAM_INFO_KERNEL_NAMES, sizeof names, names, nullptr);
  EXPECT_THAT(names, testing::HasSubstr("add_ids"));
}

TEST_P(Native, ABufferOverUsmSharesItsBytes) {
  const bytes content = random_bytes(256);
  pi_mem view = nullptr, twin = nullptr;
  CALL_OPTIONAL(piextMemCreateWithUSM, context, upload(content), content.size(), &view);
  at_end([view] { return pi.piMemRelease(view); });
  std::uintptr_t handle = 0;
  CALL(piextMemGetNativeHandle, view, &handle);
  pi_image_desc desc{};
  CALL(piextMemCreateWithNativeHandle, context, handle, &desc, &twin);
  at_end([twin] { return pi.piMemRelease(twin); });
  bytes seen(desc.slice_pitch);
  CALL(piEnqueueMemImageRead, queue, twin, seen.data(), 0, nullptr, nullptr);
  CALL(piQueueFinish, queue);
  EXPECT_EQ(seen, content);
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
