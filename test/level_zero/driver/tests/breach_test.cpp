// Each kind of breach is reported. The validation layer is off, since it would take some first.
#include "fixture.hpp"

#include <thread>

using testing::HasSubstr;

using Breach = Driver;

TEST_F(Breach, BadStructuresAndHandles) {
  ze_fence_desc_t desc{};
  ze_fence_handle_t fence = nullptr;
  BREACH(zeFenceCreate(queue, &desc, &fence), "zeFenceCreate: a structure has the wrong stype");
  BREACH(zeFenceCreate(queue, nullptr, &fence), "pointer is null");
  desc.stype = ZE_STRUCTURE_TYPE_FENCE_DESC;
  OK(zeFenceCreate(queue, &desc, &fence));
  OK(zeFenceDestroy(fence));
  BREACH(zeFenceReset(fence), "dead or foreign");
  BREACH(zeFenceReset(reinterpret_cast<ze_fence_handle_t>(list)), "dead or foreign");
  auto* word = make_words(1);
  context = make_context();
  BREACH(fill(make_words(1), 1), "another context");
  BREACH(fill(word, 1, make_event()), "different contexts");
}

TEST_F(Breach, ListInTheWrongStateOrOnTheWrongQueue) {
  BREACH(zeCommandQueueExecuteCommandLists(queue, 1, &list, nullptr), "is open");
  OK(zeCommandListClose(list));
  BREACH(fill(make_words(1), 1), "is closed");
  queue = make_queue(copy_only);
  BREACH(submit(), "another queue group");
  queue = make_queue(compute, 1);
  BREACH(submit(), "another device");
}

TEST_F(Breach, ResetOrDestructionOfWhatIsInUse) {
  auto* words = make_words(4);
  const auto code = make_module(spirv("kernels"));
  const auto kernel = make_store(code, words, 0);
  const auto fence = make_fence();
  const auto awaited = make_event(), done = make_event();
  OK(zeEventHostSignal(awaited));
  OK(launch(kernel));
  OK(fill(make_words(1), 1, done, awaited));
  ze_test_driver_hold(1);
  OK(submit(fence));
  BREACH(zeCommandQueueExecuteCommandLists(queue, 1, &list, nullptr), "in use");
  BREACH(zeCommandListReset(list), "in use");
  BREACH(zeCommandListDestroy(list), "in use");
  BREACH(zeFenceReset(fence), "in use");
  BREACH(zeFenceDestroy(fence), "in use");
  BREACH(zeEventHostReset(awaited), "in use");
  BREACH(zeEventDestroy(done), "in use");
  BREACH(zeEventPoolDestroy(pool), "in use");
  BREACH(zeKernelDestroy(kernel), "in use");
  BREACH(zeModuleDestroy(code), "in use");
  BREACH(zeCommandQueueDestroy(queue), "in use");
  BREACH(zeContextDestroy(context), "in use");
  BREACH(zeMemFree(context, words), "in use");
}

TEST_F(Breach, MisusedFencesAndEvents) {
  const auto fence = make_fence();
  OK(submit(fence));
  OK(zeFenceHostSynchronize(fence, forever));
  BREACH(submit(fence), "fence is already signalled");

  const auto hidden = make_event(0), visible = make_event();
  BREACH(zeEventHostSynchronize(hidden, 1), "not host-visible");
  BREACH(zeEventQueryStatus(hidden), "not host-visible");
  ze_kernel_timestamp_result_t times;
  BREACH(zeEventQueryKernelTimestamp(visible, &times), "KERNEL_TIMESTAMP");
  const ze_event_desc_t desc{ZE_STRUCTURE_TYPE_EVENT_DESC};
  ze_event_handle_t twin = nullptr;
  BREACH(zeEventCreate(pool, &desc, &twin), "another live event");

  OK(zeCommandListReset(list));
  OK(zeCommandListAppendSignalEvent(list, hidden));
  OK(zeCommandListAppendSignalEvent(list, hidden));
  EXPECT_THAT(reported([&] { run(); }), HasSubstr("AppendSignalEvent: the event is already"));
  OK(zeEventHostSignal(visible));
  BREACH(zeEventHostSignal(visible), "already signalled");
  OK(zeCommandListAppendSignalEvent(list, visible));
  BREACH(submit(), "already signalled");
}

TEST_F(Breach, BadLaunches) {
  const auto code = make_module(spirv("kernels"));
  const auto bare = make_kernel(code, "store"), ready = make_store(code, make_words(4), 0);
  BREACH(launch(bare), "group size is not set");
  BREACH(zeKernelSetGroupSize(bare, 1, 0, 1), "is zero");
  BREACH(zeKernelSetGroupSize(bare, 64, 32, 1), "over the device's limit");
  OK(zeKernelSetGroupSize(bare, 1, 1, 1));
  BREACH(launch(bare), "argument of the kernel is not set");
  BREACH(zeKernelSetArgumentValue(bare, 1, sizeof code, &code), "size is not the argument's");
  BREACH(launch(ready, {1, 0, 1}), "is zero");
  BREACH(launch(ready, {1, 65536, 1}), "over the device's limit");
  OK(zeKernelSetArgumentValue(ready, 2, 1 << 20, nullptr));
  BREACH(launch(ready), "maxSharedLocalMemory");
  list = make_list(copy_only);
  BREACH(launch(ready), "copy engine");
}

TEST_F(Breach, IndirectAccess) {
  ze_module_handle_t modules[] = {make_module(spirv("importer")), make_module(spirv("exporter"))};
  const ze_kernel_desc_t desc{ZE_STRUCTURE_TYPE_KERNEL_DESC, nullptr, 0, "ask"};
  ze_kernel_handle_t kernel = nullptr;
  BREACH(zeKernelCreate(modules[0], &desc, &kernel), "not linked");
  OK(zeModuleDynamicLink(2, modules, nullptr));
  kernel = make_kernel(modules[0], "ask");
  auto *out = make_words(1), *unrelated = make_words(1);
  for (const uint32_t i : {0, 1}) OK(zeKernelSetArgumentValue(kernel, i, sizeof out, &out));
  OK(zeKernelSetGroupSize(kernel, 1, 1, 1));
  BREACH(launch(kernel), "lacks indirect access");
  OK(zeKernelSetIndirectAccess(kernel, ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST));
  OK(launch(kernel));
  ze_test_driver_hold(1);
  OK(submit());
  BREACH(zeMemFree(context, unrelated), "indirect access is pending");
}

TEST_F(Breach, BadTransfers) {
  list = make_list(copy_only);
  auto* words = make_words(6);
  char plain[64] = {};
  const auto fill_with = [&](size_t size) {
    return zeCommandListAppendMemoryFill(list, words, plain, size, 24, nullptr, 0, nullptr);
  };
  BREACH(fill_with(3), "power of two");
  BREACH(fill_with(8), "maxMemoryFillPatternSize");
  BREACH(fill(plain, 1), "not from zeMemAlloc");
  BREACH(zeCommandListAppendMemoryCopy(list, plain, words + 1, 24, nullptr, 0, nullptr),
         "past the end");
  const auto copy_rows = [&](void* to, uint32_t pitch) {
    const ze_copy_region_t region{0, 0, 0, 4, 2, 0};
    return zeCommandListAppendMemoryCopyRegion(list, to, &region, 8, 0, words, &region, pitch, 0,
                                               nullptr, 0, nullptr);
  };
  BREACH(copy_rows(plain, 21), "past the end");
  BREACH(copy_rows(words + 2, 8), "overlap");
  OK(copy_rows(words + 1, 8));
  const without less("peer");
  BREACH(fill(make_device_memory(4, 1), 1), "cannot access");
}

TEST_F(Breach, UseOfFreedMemory) {
  const ze_host_mem_alloc_desc_t host{ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
  const ze_device_mem_alloc_desc_t device{ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
  void* word = nullptr;
  OK(zeMemAllocShared(context, &device, &host, 4, 0, nullptr, &word));
  OK(fill(word, 1));
  OK(zeMemFree(context, word));
  BREACH(zeMemFree(context, word), "not the start of a live allocation");
  BREACH(fill(word, 1), "already freed");
  BREACH(submit(), "is destroyed");
  const without less("shared");
  BREACH(zeMemAllocShared(context, &device, &host, 4, 0, nullptr, &word), "no shared memory");
}

TEST_F(Breach, TwoThreadsOnOneList) {
  list = make_immediate(ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS);
  auto* word = make_words(1);
  ze_test_driver_hold(1);
  std::thread first([&] { OK(fill(word, 1)); });
  await_call("zeCommandListAppendMemoryFill");
  BREACH(fill(word, 2), "two threads");
  ze_test_driver_hold(0);
  first.join();
}

TEST_F(Breach, WaitsThatCannotEnd) {
  BREACH(zeFenceHostSynchronize(make_fence(), forever), "fence was never submitted");
  const auto done = make_event();
  OK(zeCommandListAppendSignalEvent(list, done));
  BREACH(zeEventHostSynchronize(done, forever), "was never submitted");
  list = make_list();
  OK(fill(make_words(1), 1, nullptr, done));
  OK(submit());
  BREACH(zeCommandQueueSynchronize(queue, forever), "was never submitted");
  OK(zeEventHostSignal(done));
}

TEST_F(Breach, LeaksAtExit) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto leak = [&] {
    make_words(1);
    std::exit(0);
  };
  EXPECT_EXIT(leak(), testing::ExitedWithCode(0),
              testing::AllOf(HasSubstr("ZE_TEST_DRIVER: zeMemAllocHost: what it made was never"),
                             HasSubstr("ZE_TEST_DRIVER: zeCommandQueueCreate: ")));
}
