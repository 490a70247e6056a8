// What the driver does for an application that keeps the rules.
#include "fixture.hpp"

#include <level_zero/zes_api.h>

#include <set>
#include <thread>

using namespace std::chrono_literals;
using testing::ElementsAre;

using Execution = Driver;

TEST_F(Execution, KernelRunsWithTheArgumentsThatItHadWhenAppended) {
  auto* out = make_words(8);
  const auto kernel = make_store(make_module(spirv("kernels")), out, 10);
  OK(launch(kernel, {2, 1, 1}));
  const uint32_t later = 99;
  OK(zeKernelSetArgumentValue(kernel, 1, sizeof later, &later));
  run();
  EXPECT_THAT(std::vector(out, out + 8), ElementsAre(10, 11, 12, 13, 14, 15, 16, 17));
  ze_kernel_properties_t properties{ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES};
  OK(zeKernelGetProperties(kernel, &properties));
  EXPECT_EQ(properties.numKernelArgs, 3u);
  EXPECT_EQ(properties.localMemSize, 0u);
}

TEST_F(Execution, NothingRunsBeforeSubmissionOrWhileHeld) {
  auto* word = make_words(1);
  const auto fence = make_fence();
  OK(fill(word, 1));
  OK(zeCommandListClose(list));
  std::this_thread::sleep_for(20ms);
  EXPECT_EQ(*word, 0u);
  ze_test_driver_hold(1);
  OK(submit(fence));
  EXPECT_EQ(zeFenceHostSynchronize(fence, 20'000'000), ZE_RESULT_NOT_READY);
  EXPECT_EQ(*word, 0u);
  ze_test_driver_hold(0);
  OK(zeFenceHostSynchronize(fence, forever));
  EXPECT_EQ(*word, 1u);
}

TEST_F(Execution, CommandsAreReorderedUnlessABarrierOrEventOrdersThem) {
  auto* words = make_words(4);
  auto first = make_event(0), open = make_event();
  OK(zeEventHostSignal(open));
  std::set<uint32_t> last[4];
  for (int round = 0; round < 100; ++round) {
    OK(fill(words, 1));
    OK(fill(words, 2));
    OK(fill(words + 1, 1));
    OK(zeCommandListAppendBarrier(list, nullptr, 0, nullptr));
    OK(fill(words + 1, 2));
    OK(fill(words + 2, 1, first));
    OK(fill(words + 2, 2, nullptr, first));
    OK(fill(words + 3, 1));
    OK(zeCommandListAppendBarrier(list, nullptr, 1, &open));
    OK(fill(words + 3, 2));
    run();
    OK(zeEventHostReset(first));
    for (int i = 0; i < 4; ++i) last[i].insert(words[i]);
  }
  EXPECT_THAT(last,
              ElementsAre(ElementsAre(1, 2), ElementsAre(2), ElementsAre(2), ElementsAre(1, 2)));
}

TEST_F(Execution, AWaitingQueueDoesNotHoldUpAnother) {
  auto* words = make_words(2);
  auto gate = make_event();
  OK(zeCommandListAppendMemoryCopy(list, words + 1, words, 4, nullptr, 1, &gate));
  OK(submit());
  list = make_immediate(ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS);
  OK(fill(words, 5, gate));
  OK(zeCommandQueueSynchronize(queue, forever));
  EXPECT_EQ(words[1], 5u);
}

TEST_F(Execution, SynchronizingAQueueIgnoresLaterSubmissions) {
  const auto gate = make_event();
  ze_test_driver_hold(1);
  OK(submit());
  std::thread waiter([&] { OK(zeCommandQueueSynchronize(queue, 10'000'000'000)); });
  await_call("zeCommandQueueSynchronize");
  list = make_list();
  OK(fill(make_words(1), 1, nullptr, gate));
  OK(submit());
  ze_test_driver_hold(0);
  waiter.join();
  OK(zeEventHostSignal(gate));
}

TEST_F(Execution, RegionsAreCopiedOnTheCopyEngineAndCounted) {
  queue = make_queue(copy_only);
  list = make_list(copy_only);
  const char from[] = "abcdefghijkl";
  char to[5] = {};
  const ze_copy_region_t source{1, 1, 0, 2, 1, 2}, target{0, 0, 0, 2, 1, 2};
  OK(zeCommandListAppendMemoryCopyRegion(list, to, &target, 2, 2, from, &source, 3, 6, nullptr, 0,
                                         nullptr));
  OK(zeCommandListAppendBarrier(list, nullptr, 0, nullptr));
  run();
  EXPECT_STREQ(to, "efkl");
  EXPECT_EQ(ze_test_driver_counter("commands.copy"), 2);
  EXPECT_EQ(ze_test_driver_counter("work.copy"), 1);
  EXPECT_EQ(ze_test_driver_counter("commands.compute"), 0);
  EXPECT_EQ(ze_test_driver_counter("largest_list"), 2);
  EXPECT_EQ(ze_test_driver_counter("zeCommandListAppendBarrier"), 1);
  EXPECT_EQ(ze_test_driver_counter("misspelt"), -1);
}

TEST_F(Execution, KernelTimestampsLieBetweenGlobalOnes) {
  const auto done = make_event(ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP);
  uint64_t host = 0, before = 0, after = 0;
  OK(zeDeviceGetGlobalTimestamps(devices[0], &host, &before));
  OK(fill(make_words(1), 1, done));
  run();
  OK(zeDeviceGetGlobalTimestamps(devices[0], &host, &after));
  ze_kernel_timestamp_result_t times{};
  OK(zeEventQueryKernelTimestamp(done, &times));
  EXPECT_LE(uint32_t(times.global.kernelStart - before), uint32_t(times.global.kernelEnd - before));
  EXPECT_LE(uint32_t(times.global.kernelEnd - before), after - before);
}

TEST_F(Execution, NativeBinaryKeepsItsSpecializationConstants) {
  const uint32_t id = 7, extra = 100;
  const void* value = &extra;
  const ze_module_constants_t constants{1, &id, &value};
  const auto first = make_module(spirv("kernels"), ZE_MODULE_FORMAT_IL_SPIRV, &constants);
  size_t size = 0;
  OK(zeModuleGetNativeBinary(first, &size, nullptr));
  std::string binary(size, '\0');
  OK(zeModuleGetNativeBinary(first, &size, reinterpret_cast<uint8_t*>(binary.data())));
  auto* out = make_words(4);
  OK(launch(make_store(make_module(binary, ZE_MODULE_FORMAT_NATIVE), out, 1)));
  run();
  EXPECT_EQ(out[3], 104u);
  binary[size / 2] ^= 1;
  EXPECT_EQ(try_module(binary, ZE_MODULE_FORMAT_NATIVE), ZE_RESULT_ERROR_INVALID_NATIVE_BINARY);
  EXPECT_EQ(try_module("no SPIR-V", ZE_MODULE_FORMAT_IL_SPIRV),
            ZE_RESULT_ERROR_MODULE_BUILD_FAILURE);
}

TEST_F(Execution, LinkedKernelCallsAnotherModule) {
  ze_module_handle_t modules[] = {make_module(spirv("importer")), make_module(spirv("exporter"))};
  EXPECT_EQ(zeModuleDynamicLink(1, modules, nullptr), ZE_RESULT_ERROR_MODULE_LINK_FAILURE);
  OK(zeModuleDynamicLink(2, modules, nullptr));
  auto* out = make_words(1);
  const auto kernel = make_kernel(modules[0], "ask");
  const uint64_t unused = 0;
  OK(zeKernelSetArgumentValue(kernel, 0, sizeof out, &out));
  OK(zeKernelSetArgumentValue(kernel, 1, sizeof unused, &unused));
  OK(zeKernelSetGroupSize(kernel, 1, 1, 1));
  OK(launch(kernel));
  run();
  EXPECT_EQ(*out, 42u);
}

TEST_F(Execution, DeviceMemoryIsDescribedAndLowersFreeMemory) {
  auto* memory = static_cast<char*>(make_device_memory(1000, 1));
  ze_memory_allocation_properties_t properties{ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES};
  ze_device_handle_t owner = nullptr;
  OK(zeMemGetAllocProperties(context, memory + 999, &properties, &owner));
  EXPECT_EQ(properties.type, ZE_MEMORY_TYPE_DEVICE);
  EXPECT_EQ(owner, devices[1]);
  OK(zeMemGetAllocProperties(context, memory + 1000, &properties, nullptr));
  EXPECT_EQ(properties.type, ZE_MEMORY_TYPE_UNKNOWN);

  uint32_t count = 1;
  zes_mem_handle_t bank = nullptr;
  OK(zesDeviceEnumMemoryModules(devices[1], &count, &bank));
  zes_mem_state_t state{ZES_STRUCTURE_TYPE_MEM_STATE};
  OK(zesMemoryGetState(bank, &state));
  EXPECT_EQ(state.size - state.free, 1000u);
}

TEST_F(Execution, CapabilitiesCanBeRemoved) {
  const without less("fp64,copy");
  uint32_t groups = 0;
  OK(zeDeviceGetCommandQueueGroupProperties(devices[0], &groups, nullptr));
  EXPECT_EQ(groups, 1u);
  EXPECT_EQ(try_module(spirv("exporter"), ZE_MODULE_FORMAT_IL_SPIRV),
            ZE_RESULT_ERROR_MODULE_BUILD_FAILURE);
}
