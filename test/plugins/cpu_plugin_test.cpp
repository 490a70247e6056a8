// Kernels on pi_native_cpu, with their bodies written here.
#include "plugin_fixture.hpp"

#include <pi/cpu_kernel.h>

#include <cfenv>
#include <filesystem>
#include <fstream>
#include <latch>
#include <random>
#include <sys/resource.h>
#include <thread>

namespace {

using namespace std::chrono_literals;

/// One call of a kernel's `run`.
struct piece {
  const pi_cpu_launch& launch;
  std::uint64_t begin, end;
  void* local_memory;
  void* private_memory;
};

template <class Body>
struct closure {
  static void call(const closure* self, const pi_cpu_launch* launch, std::uint64_t begin,
                   std::uint64_t end, void* local_memory, void* private_memory) {
    self->body(piece{*launch, begin, end, local_memory, private_memory});
  }
  decltype(&call) entry;
  Body body;
};

void await(const std::atomic<bool>& flag) {
  while (!flag) std::this_thread::yield();
}

std::ptrdiff_t count_files(const char* folder) {
  return std::distance(std::filesystem::directory_iterator(folder), {});
}

struct CpuPlugin : plugin_fixture {
  static const std::string& binary() {
    static const std::string content(
        std::istreambuf_iterator<char>(
            std::ifstream(runtime_folder() + "/test/libcpu_test_kernels.so").rdbuf()),
        {});
    return content;
  }

  kernel_handle load(const char* name, const std::string& from = binary()) const {
    program_handle program;
    kernel_handle kernel;
    pi.piProgramCreateWithBinary(context.get(), device, from.data(), from.size(), program.out(pi));
    pi.piKernelCreate(program.get(), name, kernel.out(pi));
    return kernel;
  }

  template <class Body>
  event_handle launch(const queue_handle& on, const kernel_handle& kernel, pi_launch shape,
                      Body body, pi_event after = nullptr) const {
    const closure<Body> value{closure<Body>::call, body};
    const pi_bytes argument{&value, sizeof value};
    shape.num_args = 1;
    shape.args = &argument;
    event_handle event;
    pi.piEnqueueKernelLaunch(on.get(), kernel.get(), &shape, after ? 1 : 0, &after, event.out(pi));
    return event;
  }

  static constexpr pi_launch single{{1, 1, 1}};
  const kernel_handle straight = load("straight");
  const kernel_handle looping = load("looping");
};
INSTANTIATE_TEST_SUITE_P(, CpuPlugin, testing::ValuesIn(devices_of("native_cpu")),
                         testing::PrintToStringParamName());
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(CpuPlugin);

TEST_P(CpuPlugin, RunsEachWorkItemOnce) {
  for (const auto* kernel : {&straight, &looping})
    for (const std::uint64_t width : {1, 7, 1000, 30'011}) {
      std::vector<int> runs(width * 15);
      wait(launch(queue, *kernel, {{width, 3, 5}}, [&](piece part) {
        for (auto item = part.begin; item < part.end; ++item) ++runs[item];
      }));
      EXPECT_EQ(std::ranges::count(runs, 1), std::ssize(runs));
    }
}

TEST_P(CpuPlugin, GroupsHaveAlignedMemoryOfTheirOwn) {
  constexpr std::size_t local_size = 1000, private_size = 128 + 64 * 2 * 3;
  std::atomic<std::uint64_t> intact = 0;
  wait(launch(queue, load("grouped"), {{9 * 500, 6, 1}, {9, 3, 1}, 0, nullptr, local_size},
              [&](piece part) {
                auto* const local = static_cast<char*>(part.local_memory);
                auto* const own = static_cast<char*>(part.private_memory);
                EXPECT_EQ((std::uintptr_t(local) | std::uintptr_t(own)) % PI_CPU_ALIGNMENT, 0U);
                for (auto group = part.begin; group < part.end; ++group) {
                  std::fill_n(local, local_size, char(group));
                  std::fill_n(own, private_size, char(~group));
                  intact += std::count(local, local + local_size, char(group)) == local_size;
                }
              }));
  EXPECT_EQ(intact, 1000U);
}

TEST_P(CpuPlugin, BadLaunchesAreRefusedByTheirCause) {
  const auto refuses = [&](errc code, const char* cause, pi_launch shape) {
    return throws(code, cause,
                  [&] { launch(queue, looping, shape, [](piece) { ADD_FAILURE(); }); });
  };
  EXPECT_TRUE(refuses(errc::nd_range, "is empty", {{4, 0, 1}}));
  EXPECT_TRUE(refuses(errc::nd_range, "2^63", {{1UL << 32, 1UL << 32, 1}}));
  EXPECT_TRUE(
      refuses(errc::nd_range, "2 x 3 does not divide the range 4 x 10", {{10, 4, 1}, {3, 2, 1}}));
  EXPECT_TRUE(refuses(errc::nd_range, "limit of 4096", {{8192, 1, 1}, {8192, 1, 1}}));
  EXPECT_TRUE(refuses(errc::memory_allocation, "local memory",
                      {{1, 1, 1}, {1, 1, 1}, 0, nullptr, SIZE_MAX}));
  EXPECT_TRUE(throws(errc::kernel_argument, "captures", [&] {
    launch(queue, looping, single, [large = std::array<char, 70'000>()](piece) { (void)large; });
  }));
  finish();
}

TEST_P(CpuPlugin, BadQueriesAndAlignmentsAreRefusedByTheirCause) {
  char room = 0;
  EXPECT_TRUE(throws(errc::invalid, "room",
                     [&] { pi.piDeviceGetInfo(device, PI_DEVICE_INFO_NAME, 1, &room, nullptr); }));
  void* memory = nullptr;
  EXPECT_TRUE(throws(errc::invalid, "power of two",
                     [&] { pi.piextUSMDeviceAlloc(context.get(), device, 8, 48, &memory); }));
}

TEST_P(CpuPlugin, BadProgramsAreRefused) {
  EXPECT_TRUE(throws(errc::build, "no kernel 'nobody'", [&] { load("nobody"); }));
  EXPECT_TRUE(throws(errc::build, "whole ELF", [&] { load("looping", binary().substr(0, 1000)); }));
}

TEST_P(CpuPlugin, ProgramsAreDistinctAndHoldNoDescriptor) {
  const auto descriptors = count_files("/proc/self/fd");
  std::vector<kernel_handle> kernels;
  for (std::uint64_t number = 0; number < 300; ++number) {
    // Each is the same binary but for the private memory that its kernel asks for.
    auto variant = binary();
    const std::uint64_t marker = 1ULL << 60, size = number * 8;
    const auto place =
        variant.find(std::string(reinterpret_cast<const char*>(&marker), 8) + std::string(16, 0));
    variant.replace(place, 8, reinterpret_cast<const char*>(&size), 8);
    kernels.push_back(load("greedy", variant));
    ASSERT_EQ(pi.number(kernels.back().get(), PI_KERNEL_PRIVATE_MEM_SIZE), number);
  }
  EXPECT_EQ(count_files("/proc/self/fd"), descriptors);
}

TEST_P(CpuPlugin, KernelThatWasShortBeforeStillRunsAsynchronously) {
  std::atomic<bool> may_end = true, has_started = false;
  const auto body = [&](piece) {
    has_started = true;
    await(may_end);
  };
  for (int i = 0; i < 10; ++i) wait(launch(queue, looping, single, body));
  may_end = has_started = false;
  const auto first = launch(queue, looping, single, body);
  const auto second = launch(queue, straight, single, [](piece) {});
  await(has_started);
  EXPECT_EQ(status(first), PI_EVENT_RUNNING);
  EXPECT_EQ(status(second), PI_EVENT_SUBMITTED);
  may_end = true;
  finish();
}

TEST_P(CpuPlugin, QueuesRunConcurrentlyWithNoWait) {
  std::atomic<bool> first = false, second = false;
  const auto other = make_queue();
  launch(queue, looping, single, [&](piece) {
    await(second);
    first = true;
  });
  const auto event = launch(other, looping, single, [&](piece) { second = true; });
  await(first);
  finish();
  wait(event);
}

TEST_P(CpuPlugin, OneLongWorkItemForEachCoreUsesThemAll) {
  const auto cores = pi.number(device, PI_DEVICE_INFO_COMPUTE_UNITS);
  std::latch all(cores);
  wait(launch(queue, looping, {{cores, 1, 1}}, [&](piece part) {
    EXPECT_EQ(part.end - part.begin, 1U);
    all.arrive_and_wait(part.end - part.begin);
  }));
}

TEST_P(CpuPlugin, WaitReturnsThoughALaterCommandIsStuck) {
  for (int round = 0; round < 100; ++round) {
    std::atomic<bool> may_end = false;
    const auto first = launch(queue, looping, {{4096, 1, 1}}, [](piece) {});
    const auto second = launch(queue, looping, {{4096, 1, 1}}, [&](piece) { await(may_end); });
    wait(first);
    EXPECT_NE(status(second), PI_EVENT_COMPLETE);
    may_end = true;
    finish();
  }
}

TEST_P(CpuPlugin, FailedAssertionIsReportedOnce) {
  const auto fails = [](piece part) { part.launch.fail(&part.launch, "x > 0", "app.cpp", 41); };
  for (const auto* kernel : {&straight, &looping}) {
    const auto earlier = launch(queue, *kernel, single, [](piece) {});
    launch(queue, *kernel, {{1000, 1, 1}}, fails);
    const auto later = launch(queue, *kernel, single, [](piece) {});
    wait(earlier);
    EXPECT_TRUE(throws(errc::kernel, "failed at app.cpp:41: x > 0", [&] { wait(later); }));
    finish();
    launch(queue, *kernel, single, fails);
    EXPECT_TRUE(throws(errc::kernel, "x > 0", [&] { finish(); }));
    finish();
  }
}

TEST_P(CpuPlugin, KernelsDoNotSeeTheCallersRoundingMode) {
  volatile float one = 1, small = 1e-10F;
  float sum = 0;
  std::fesetround(FE_UPWARD);
  wait(launch(queue, straight, single, [&](piece) { sum = one + small; }));
  const volatile float own = one + small;
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(sum, 1);
  EXPECT_GT(own, 1);
}

TEST_P(CpuPlugin, LongBacklogKeepsItsOrder) {
  int count = 0;
  launch(queue, looping, single, [](piece) { std::this_thread::sleep_for(50ms); });
  for (int i = 0; i < 30'000; ++i)
    launch(queue, i % 3 == 0 ? looping : straight, single,
           [&count, i](piece) { count += count == i; });
  finish();
  EXPECT_EQ(count, 30'000);
}

TEST_P(CpuPlugin, RandomChainsOverSharedQueuesKeepTheirOrder) {
  const queue_handle queues[] = {queue, make_queue(), make_queue(PI_QUEUE_PROFILING), make_queue()};
  std::vector<std::jthread> threads;
  for (unsigned seed = 0; seed < 4; ++seed)
    threads.emplace_back([&, seed] {
      std::mt19937 random(seed);
      std::vector<int> steps(20'000);
      event_handle last;
      for (int step = 0; step < 1500; ++step) {
        // The chain is whole if the first unit sees every step, and the last unit every long one.
        const std::uint64_t size = step % 10 == 0 ? steps.size() : 1;
        last = launch(
            queues[random() % 4], random() % 2 == 0 ? looping : straight, {{size, 1, 1}},
            [&steps, step](piece part) {
              for (auto i = part.begin; i < part.end; ++i)
                steps[i] += steps[i] == (i == 0 ? step : step / 10);
            },
            last.get());
        if (random() % 20 == 0) wait(last);
        if (random() % 200 == 0) std::this_thread::sleep_for(1ms);
      }
      wait(last);
      EXPECT_EQ(steps[0], 1500);
      EXPECT_EQ(std::ranges::count(steps, 150), std::ssize(steps) - 1);
    });
}

TEST_P(CpuPlugin, SubDevicesKeepToTheirOwnCoresAndWaitForEachOther) {
  if (pi.partitions(device) == 0) GTEST_SKIP() << "the device has one core";
  const std::uint64_t counts[] = {1, pi.number(device, PI_DEVICE_INFO_COMPUTE_UNITS) - 1};
  const auto parts = pi.partition(device, PI_PARTITION_BY_COUNTS, counts);
  EXPECT_EQ(parts, pi.partition(device, PI_PARTITION_BY_COUNTS, counts));
  const std::uint64_t too_many[] = {1, UINT64_MAX};
  EXPECT_TRUE(throws(errc::invalid, "together",
                     [&] { pi.partition(device, PI_PARTITION_BY_COUNTS, too_many); }));
  queue_handle queues[3] = {{}, {}, queue};
  for (const int i : {0, 1})
    pi.piQueueCreate(context.get(), parts.at(i), PI_QUEUE_DEFAULT, queues[i].out(pi));
  std::set<int> cpus[3];
  int steps = 0;
  event_handle last;
  for (int step = 0; step < 600; ++step) {
    last = launch(
        queues[step % 3], looping, single,
        [&, step](piece) {
          steps += steps == step;
          cpus[step % 3].insert(sched_getcpu());
        },
        last.get());
    if (step % 7 == 0) wait(last);
  }
  wait(last);
  EXPECT_EQ(steps, 600);
  for (const int cpu : cpus[0]) EXPECT_FALSE(cpus[1].contains(cpu));
}

TEST_P(CpuPlugin, IdleThreadsSleep) {
  wait(launch(queue, looping, {{100'000, 1, 1}}, [](piece) {}));
  // Neither running nor waking, once things have settled.
  const auto is_quiet = [] {
    rusage before, after;
    getrusage(RUSAGE_SELF, &before);
    std::this_thread::sleep_for(100ms);
    getrusage(RUSAGE_SELF, &after);
    return after.ru_nvcsw - before.ru_nvcsw <= 3 &&
           after.ru_utime.tv_sec == before.ru_utime.tv_sec &&
           after.ru_utime.tv_usec - before.ru_utime.tv_usec < 2000;
  };
  int tries = 0;
  while (tries < 50 && !is_quiet()) ++tries;
  EXPECT_LT(tries, 50);
}

TEST_P(CpuPlugin, ChildForkedWithWorkPendingRunsKernelsAndExits) {
  launch(queue, looping, single, [](piece) { std::this_thread::sleep_for(20ms); });
  EXPECT_EXIT(
      {
        std::atomic<bool> has_run = false;
        launch(queue, looping, single, [&](piece) { has_run = true; });
        await(has_run);
        std::exit(7);
      },
      testing::ExitedWithCode(7), "");
}

TEST_P(CpuPlugin, ExitFinishesPendingWork) {
  EXPECT_EXIT(
      {
        const auto slow =
            launch(make_queue(), looping, single, [](piece) { std::this_thread::sleep_for(20ms); });
        launch(
            make_queue(), load("looping"), single, [](piece) { std::fputs("done", stderr); },
            slow.get());
        std::exit(0);
      },
      testing::ExitedWithCode(0), "done");
}

TEST_P(CpuPlugin, KernelWithNoMemoryForItsVariablesFails) {
  launch(queue, load("greedy"), single, [](piece) { ADD_FAILURE(); });
  EXPECT_TRUE(throws(errc::kernel, "no memory", [&] { finish(); }));
}

TEST_P(CpuPlugin, NeverPromisesMoreMemoryThanThereIs) {
  const std::size_t size = pi.number(device, PI_DEVICE_INFO_GLOBAL_MEM_SIZE) / 5 * 3;
  void* memory = nullptr;
  const auto allocate = [&] { pi.piextUSMDeviceAlloc(context.get(), device, size, 0, &memory); };
  allocate();
  EXPECT_TRUE(throws(errc::memory_allocation, "are in use", allocate));
  pi.piextUSMFree(context.get(), memory);
  allocate();
}

} // namespace
