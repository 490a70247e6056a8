// USM, and the commands that move it.
#include "fixture.hpp"

#include <cstring>

namespace conformance {
namespace {

struct Memory : device_fixture {
  void check_allocations(pi_usm_kind kind) {
    for (const std::size_t size : {1, 1000, 300'000, 5'000'000})
      for (const std::size_t alignment : {0, 256, 65536}) {
        auto* const memory = allocate(size, kind, alignment);
        EXPECT_EQ(reinterpret_cast<std::uintptr_t>(memory) % std::max(alignment, 64UL), 0U);
        EXPECT_THAT(find(memory + size - 1),
                    testing::FieldsAre(kind, kind == PI_USM_HOST ? nullptr : device, memory, size));
        if (kind == PI_USM_DEVICE) continue;
        memory[size - 1] = 42;
        EXPECT_EQ(download(memory + size - 1, 1), bytes{42});
      }
  }
};
DEVICE_SUITE(Memory);

TEST_P(Memory, DeviceAllocationsAreAlignedAndKnown) { check_allocations(PI_USM_DEVICE); }
TEST_P(Memory, HostAllocationsAreAlignedAndKnown) { check_allocations(PI_USM_HOST); }
TEST_P(Memory, SharedAllocationsAreAlignedAndKnown) { check_allocations(PI_USM_SHARED); }

TEST_P(Memory, OtherAddressesAreUnknown) {
  EXPECT_EQ(find(this).kind, PI_USM_UNKNOWN);
  EXPECT_EQ(find(nullptr).kind, PI_USM_UNKNOWN);
}

TEST_P(Memory, AbsurdAllocationsFailAndLeaveTheDeviceWorking) {
  const auto is_exhausted =
      testing::AnyOf(PI_ERROR_OUT_OF_DEVICE_MEMORY, PI_ERROR_OUT_OF_HOST_MEMORY);
  void* pointer = nullptr;
  for (const std::size_t size : {1UL << 50, SIZE_MAX / 2, SIZE_MAX})
    EXPECT_THAT(pi.piextUSMDeviceAlloc(context, device, size, 0, &pointer), is_exhausted) << size;
  EXPECT_THAT(pi.piextUSMDeviceAlloc(context, device, 8, 1UL << 63, &pointer), is_exhausted);
  EXPECT_REFUSAL(PI_ERROR_INVALID_VALUE, piextUSMDeviceAlloc, context, device, 8, 48, &pointer);
  EXPECT_EQ(download(upload({1, 2, 3}), 3), (bytes{1, 2, 3}));
}

TEST_P(Memory, FreesOnlyTheStartOfALiveAllocation) {
  void* memory = nullptr;
  CALL(piextUSMDeviceAlloc, context, device, 100, 0, &memory);
  EXPECT_REFUSAL(PI_ERROR_INVALID_VALUE, piextUSMFree, context, static_cast<char*>(memory) + 1);
  EXPECT_REFUSAL(PI_ERROR_INVALID_VALUE, piextUSMFree, context, this);
  CALL(piextUSMFree, context, memory);
  EXPECT_REFUSAL(PI_ERROR_INVALID_VALUE, piextUSMFree, context, memory);
  EXPECT_EQ(find(memory).kind, PI_USM_UNKNOWN);
}

TEST_P(Memory, CopiesExactlyItsBytesAtAnySizeAndOffset) {
  for (const std::size_t size : {0, 1, 4097, 1'000'003, 40'000'001}) {
    const auto source = random_bytes(size + 3);
    bytes expected(size + 9, 7);
    auto* const memory = upload(expected);
    copy(queue, memory + 5, upload(source) + 3, size);
    std::copy(source.begin() + 3, source.end(), expected.begin() + 5);
    EXPECT_TRUE(download(memory, expected.size()) == expected) << size;
  }
}

TEST_P(Memory, FillsWithPatternsOfAnySize) {
  for (const auto& pattern :
       {bytes(8), random_bytes(1), random_bytes(4), random_bytes(13), random_bytes(9000)})
    for (const std::size_t size : {0, 100, 1'000'000, pattern.size() == 13 ? 40'000'000 : 9000}) {
      const std::size_t count = size / pattern.size();
      bytes expected(size + 16, 7);
      auto* const memory = upload(expected);
      CALL(piextUSMEnqueueFill, queue, memory + 8, bytes(pattern).data(), pattern.size(), count, 0,
           nullptr, nullptr);
      for (std::size_t i = 0; i < count; ++i)
        std::memcpy(&expected[8 + i * pattern.size()], pattern.data(), pattern.size());
      EXPECT_TRUE(download(memory, expected.size()) == expected)
          << pattern.size() << " x " << count;
    }
}

TEST_P(Memory, CopiesRectangles) {
  for (const auto [width, rows, slices] :
       {std::array{3UL, 2UL, 1UL}, {1001, 37, 9}, {300'000, 1, 2}}) {
    const std::size_t from_row = width + 3, from_slice = from_row * (rows + 1);
    const std::size_t to_row = width + 8, to_slice = to_row * rows;
    const auto source = random_bytes(from_slice * slices);
    bytes expected(to_slice * slices, 7);
    auto* const memory = upload(expected);
    const pi_rect_copy rect{
        memory, to_row, to_slice, source.data(), from_row, from_slice, {width, rows, slices}};
    CALL(piextUSMEnqueueMemcpyRect, queue, &rect, 0, nullptr, nullptr);
    for (std::size_t slice = 0; slice < slices; ++slice)
      for (std::size_t row = 0; row < rows; ++row)
        std::copy_n(&source[slice * from_slice + row * from_row], width,
                    &expected[slice * to_slice + row * to_row]);
    EXPECT_TRUE(download(memory, expected.size()) == expected) << width;
  }
}

} // namespace
} // namespace conformance
