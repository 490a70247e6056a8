// Programs, kernels and launches.
#include "fixture.hpp"

#include <numeric>

namespace conformance {
namespace {

struct Kernel : device_fixture {
  using numbers = std::vector<std::uint64_t>;

  numbers read(const void* data, std::size_t count) {
    numbers values(count);
    wait(copy(queue, values.data(), data, 8 * count));
    return values;
  }
};
DEVICE_SUITE(Kernel);

TEST_P(Kernel, RunsEachWorkItemOnce) {
  const pi_kernel kernel = make_kernel("add_ids");
  for (const pi_launch& shape :
       {pi_launch{{1, 1, 1}}, {{100'003, 1, 1}}, {{37, 11, 5}}, {{1, 70'001, 1}}}) {
    const std::size_t count = shape.global_size[0] * shape.global_size[1] * shape.global_size[2];
    auto* const data = upload(bytes(8 * (count + 1)));
    launch(queue, kernel, shape, {data, 7});
    numbers expected(count + 1);
    std::iota(expected.begin(), expected.end() - 1, 7);
    EXPECT_TRUE(read(data, count + 1) == expected) << count << " work-items";
  }
}

TEST_P(Kernel, WorkGroupsHaveLocalMemoryAndBarriers) {
  const std::uint32_t size = std::min(number(PI_DEVICE_INFO_MAX_WORK_GROUP_SIZE), 96UL);
  const std::size_t count = 300UL * size;
  auto* const data = upload(bytes(8 * count));
  launch(queue, make_kernel("add_ids"), {{count, 1, 1}}, {data, 0});
  launch(queue, make_kernel("reverse", size), {{count, 1, 1}, {size, 1, 1}, 0, nullptr, 8UL * size},
         {data, 0});
  numbers expected(count);
  for (std::size_t i = 0; i < count; ++i) expected[i] = i / size * size + size - 1 - i % size;
  EXPECT_TRUE(read(data, count) == expected);
}

TEST_P(Kernel, ASequenceThatRepeatsRunsInOrderWithItsOwnArguments) {
  const pi_queue replaying =
      make_queue(pi.piextEnqueueKernelSequence ? PI_QUEUE_REPLAYS : PI_QUEUE_DEFAULT);
  const pi_kernel add = make_kernel("add_ids");
  const pi_kernel kernels[] = {add, make_kernel("reverse", 2), add};
  auto* const data = upload(bytes(8 * 4));
  numbers expected(4);
  for (std::uint64_t round = 0; round < 20; ++round) {
    const closure values{data, round};
    const pi_bytes argument{&values, sizeof values};
    const pi_launch all{{4, 1, 1}, {}, 1, &argument}, some{{round % 4 + 1, 1, 1}, {}, 1, &argument};
    const pi_launch launches[] = {all, {{4, 1, 1}, {2, 1, 1}, 1, &argument, 16}, some};
    CALL_OPTIONAL(piextEnqueueKernelSequence, replaying, 3, kernels, launches);
    for (std::size_t i = 0; i < 4; ++i) expected[i] += i + round;
    for (const std::size_t i : {0, 2}) std::swap(expected[i], expected[i + 1]);
    for (std::size_t i = 0; i <= round % 4; ++i) expected[i] += i + round;
  }
  CALL(piQueueFinish, replaying);
  EXPECT_EQ(read(data, 4), expected);
}

TEST_P(Kernel, AnswersEveryQuery) {
  const pi_kernel kernel = make_kernel("add_ids");
  const auto answer = [&](pi_kernel_group_info name) {
    std::uint64_t value = UINT64_MAX;
    CALL(piKernelGetGroupInfo, kernel, name, sizeof value, &value, nullptr);
    return value;
  };
  EXPECT_GT(answer(PI_KERNEL_MAX_WORK_GROUP_SIZE), 0U);
  EXPECT_LE(answer(PI_KERNEL_MAX_WORK_GROUP_SIZE), number(PI_DEVICE_INFO_MAX_WORK_GROUP_SIZE));
  EXPECT_GT(answer(PI_KERNEL_SUB_GROUP_SIZE), 0U);
  EXPECT_EQ(answer(PI_KERNEL_LOCAL_MEM_SIZE), 0U);
  EXPECT_NE(answer(PI_KERNEL_PRIVATE_MEM_SIZE), UINT64_MAX);
}

TEST_P(Kernel, BadLaunchesAreRefusedByTheirCause) {
  const pi_kernel kernel = make_kernel("reverse", 2);
  const closure values{allocate(64), 0};
  const pi_bytes argument{&values, sizeof values};
  const auto refuses = [&](pi_result result, std::uint64_t global, std::uint32_t local,
                           std::size_t memory) {
    const pi_launch shape{{global, 1, 1}, {local, 1, 1}, 1, &argument, memory};
    EXPECT_REFUSAL(result, piEnqueueKernelLaunch, queue, kernel, &shape, 0, nullptr, nullptr);
  };
  const std::uint32_t too_many = number(PI_DEVICE_INFO_MAX_WORK_GROUP_SIZE) + 1;
  refuses(PI_ERROR_INVALID_GLOBAL_WORK_SIZE, 0, 2, 16);
  refuses(PI_ERROR_INVALID_WORK_GROUP_SIZE, 3, 2, 16);
  refuses(PI_ERROR_INVALID_WORK_GROUP_SIZE, too_many, too_many, 16);
  refuses(PI_ERROR_OUT_OF_RESOURCES, 2, 2, number(PI_DEVICE_INFO_LOCAL_MEM_SIZE) + 1);
}

TEST_P(Kernel, GarbageIsNoBinary) {
  const auto garbage = random_bytes(500);
  pi_program program = nullptr;
  EXPECT_REFUSAL(PI_ERROR_INVALID_BINARY, piProgramCreateWithBinary, context, device,
                 garbage.data(), garbage.size(), &program);
}

TEST_P(Kernel, KeepsItsProgramAndIsKeptByPendingWork) {
  const std::string binary = binary_of("delay");
  pi_program program = nullptr;
  pi_kernel kernel = nullptr;
  CALL(piProgramCreateWithBinary, context, device, binary.data(), binary.size(), &program);
  CALL(piProgramRetain, program);
  CALL(piProgramRelease, program);
  EXPECT_REFUSAL(PI_ERROR_INVALID_KERNEL_NAME, piKernelCreate, program, "absent", &kernel);
  CALL(piKernelCreate, program, "delay", &kernel);
  CALL(piProgramRelease, program);
  CALL(piKernelRetain, kernel);
  CALL(piKernelRelease, kernel);
  auto* const flag = upload(bytes(8));
  launch(queue, kernel, {{1, 1, 1}}, {flag, 10'000'000});
  CALL(piKernelRelease, kernel);
  EXPECT_EQ(download(flag, 1)[0] % 2, 1);
}

} // namespace
} // namespace conformance
