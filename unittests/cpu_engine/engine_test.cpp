#include "engine/thread_pool.hpp"
#include "limits.hpp"
#include "topology.hpp"

#include <support/process.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <functional>
#include <latch>
#include <random>
#include <thread>

namespace {

using namespace pi::cpu;

struct function_task final : task {
  function_task(std::uint64_t count, std::function<void(std::uint64_t, std::uint64_t)> body)
      : body(std::move(body)) {
    units = items = count;
    ns_per_item = &history;
  }
  void run(std::uint64_t begin, std::uint64_t end, scratch&) const noexcept override {
    body(begin, end);
  }

  std::function<void(std::uint64_t, std::uint64_t)> body;
  std::atomic<float> history{0};
};

struct function_runnable final : runnable {
  void attend(seat& place) noexcept override { body(place); }
  std::function<void(seat&)> body;
};

void run_as_guest(thread_pool& pool, const task& work) {
  thread_pool::guest guest(pool);
  while (!guest.take_seat()) std::this_thread::yield();
  pool.execute(work, *guest.take_seat(), nullptr);
}

/// Its threads outnumber the cores of most machines.
struct Pool : testing::TestWithParam<unsigned> {
  thread_pool pool{GetParam(), allowed_cpus()};
};
INSTANTIATE_TEST_SUITE_P(Widths, Pool, testing::Values(1, 2, 3, 16));

TEST_P(Pool, RunsEachUnitOnceInWholeGranulesWhateverTheHistory) {
  std::mt19937 random(GetParam());
  for (int round = 0; round < 1000; ++round) {
    std::vector<int> runs(1 + random() % (round % 2 == 0 ? 40 : 5000));
    const std::uint64_t granule = 1 << random() % 5;
    function_task work(runs.size(), [&](std::uint64_t begin, std::uint64_t end) {
      EXPECT_TRUE(begin < end && begin % granule == 0);
      for (auto unit = begin; unit < end; ++unit) ++runs[unit];
    });
    work.granule = granule;
    work.history = std::array{0.F, 1e-6F, 1e6F}[random() % 3];
    run_as_guest(pool, work);
    ASSERT_EQ(std::ranges::count(runs, 1), std::ssize(runs));
  }
}

TEST_P(Pool, CoversTheLargestRange) {
  std::atomic<std::uint64_t> total = 0;
  function_task work(INT64_MAX,
                     [&](std::uint64_t begin, std::uint64_t end) { total += end - begin; });
  work.granule = 64;
  run_as_guest(pool, work);
  EXPECT_EQ(total, work.units);
}

TEST_P(Pool, UsesEverySeatWithAGuestAndWithout) {
  std::latch with_guest(GetParam()), without(GetParam());
  run_as_guest(pool, function_task(GetParam(), [&](auto, auto) { with_guest.arrive_and_wait(); }));
  function_runnable item;
  item.body = [&](seat& place) {
    pool.execute(function_task(GetParam(), [&](auto, auto) { without.arrive_and_wait(); }), place,
                 nullptr);
  };
  pool.post(item);
  without.wait();
  pool.stop();
  EXPECT_TRUE(with_guest.try_wait());
}

TEST_P(Pool, StopRunsAllThatIsPostedAndThePoolStartsAgain) {
  for (int round = 0; round < 20; ++round) {
    std::atomic<int> count = 0;
    std::vector<function_runnable> items(50);
    pool.start();
    for (auto& item : items) {
      item.body = [&](seat&) { ++count; };
      pool.post(item);
    }
    pool.stop();
    ASSERT_EQ(count, 50);
  }
}

TEST(Balance, OtherThreadsTakeOverTheShareOfOneThatIsStuck) {
  thread_pool pool(2, allowed_cpus());
  std::atomic<std::uint64_t> done = 0;
  run_as_guest(pool, function_task(512, [&](std::uint64_t begin, std::uint64_t end) {
                 done += end - begin;
                 while (begin == 0 && done != 512) std::this_thread::yield();
               }));
  EXPECT_EQ(done, 512U);
}

TEST(Balance, TaskThatWasShortIsSharedOnceItProvesLong) {
  thread_pool pool(2, allowed_cpus());
  const auto caller = std::this_thread::get_id();
  std::atomic<bool> is_shared = false;
  function_task work(1024, [&](std::uint64_t begin, std::uint64_t) {
    if (std::this_thread::get_id() != caller) is_shared = true;
    if (begin == 0) return std::this_thread::sleep_for(std::chrono::milliseconds(1));
    while (!is_shared) std::this_thread::yield();
  });
  work.history = 1e-6F;
  run_as_guest(pool, work);
  EXPECT_GT(work.history, 1e-6F);
}

TEST(Herald, StopsWakingWorkersAfterFalseAlarmsAndStartsAgainOnceRight) {
  herald guess;
  const auto wakes_after_pause = [&] {
    guess.on_sleep();
    return guess.on_tiny_command();
  };
  EXPECT_FALSE(guess.on_tiny_command());
  EXPECT_TRUE(wakes_after_pause());
  EXPECT_FALSE(guess.on_tiny_command());
  EXPECT_TRUE(wakes_after_pause());
  EXPECT_FALSE(wakes_after_pause());
  std::this_thread::sleep_for(std::chrono::nanoseconds(2 * spinner::patience_ns));
  guess.on_shared_task();
  EXPECT_FALSE(wakes_after_pause());

  // This thread may be held up between the command and the task.
  bool wakes = false;
  for (int attempt = 0; attempt < 100 && !wakes; ++attempt) {
    guess.on_shared_task();
    wakes = wakes_after_pause();
  }
  EXPECT_TRUE(wakes);
}

TEST(Affinity, AWorkerThatHasSleptMayUseEveryCpuAgain) {
  const auto cpus = allowed_cpus();
  thread_pool pool(2, cpus);
  for (int round = 0; round < 3; ++round) {
    std::latch both(2);
    run_as_guest(pool, function_task(2, [&](auto, auto) {
                   EXPECT_EQ(allowed_cpus(), cpus);
                   both.arrive_and_wait();
                 }));
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

struct SystemFiles : testing::Test {
  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((folder.path() / name).parent_path());
    std::ofstream(folder.path() / name) << text;
  }
  std::pair<unsigned, std::uint64_t> limits() const {
    const auto found = within_cgroups({8, 9000}, folder.path() / "self", folder.path());
    return {found.cores, found.memory};
  }
  support::temporary_folder folder;
};

TEST_F(SystemFiles, CgroupV2TakesTheLowestLimitOfAnyAncestorAndRoundsUp) {
  write("self", "0::/a/b:c\n");
  write("a/b:c/cpu.max", "max 100000\n");
  write("a/b:c/memory.max", "4096\n");
  write("a/cpu.max", "250000 100000\n");
  write("a/memory.max", "max\n");
  EXPECT_EQ(limits(), std::pair(3U, 4096UL));
}

TEST_F(SystemFiles, CgroupV1InAContainerHasOnlyItsRoot) {
  write("self", "4:cpu,cpuacct:/docker/1f\n3:memory:/docker/1f\n2:cpuset:/\n");
  write("cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  write("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  write("memory/memory.limit_in_bytes", "9223372036854771712\n");
  EXPECT_EQ(limits(), std::pair(1U, 9000UL));
  write("cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(limits(), std::pair(8U, 9000UL));
}

/// Two nodes, each with a last-level cache and two cores. CPUs n and n + 4 are one core.
struct Topology : SystemFiles {
  Topology() {
    for (const unsigned cpu : all) {
      const auto name = "cpu" + std::to_string(cpu), node = std::to_string(cpu % 4 / 2);
      write(name + "/node" + node, "");
      write(name + "/cache/index0/shared_cpu_list", std::to_string(cpu % 4) + ",n\n");
      write(name + "/cache/index3/shared_cpu_list", node + "-n\n");
      write(name + "/cache/index3/size", "32768K\n");
    }
  }
  const cpu_list all{0, 1, 2, 3, 4, 5, 6, 7};
  const topology machine{folder.path()};
};

TEST_F(Topology, SplitsByWhatCpusShare) {
  using groups = std::vector<cpu_list>;
  EXPECT_EQ(machine.split(all, PI_PARTITION_NUMA), (groups{{0, 1, 4, 5}, {2, 3, 6, 7}}));
  EXPECT_EQ(machine.split({0, 1, 4}, PI_PARTITION_L1_CACHE), (groups{{0, 4}, {1}}));
  EXPECT_EQ(machine.split(all, PI_PARTITION_L4_CACHE), groups{all});
  EXPECT_EQ(machine.by_closeness(all), (cpu_list{0, 4, 1, 5, 2, 6, 3, 7}));
}

TEST_F(Topology, CacheIsTheSumOfTheDistinctOnesThatThreadsCanReach) {
  EXPECT_EQ(machine.last_level_cache(all, 8), 64U << 20);
  EXPECT_EQ(machine.last_level_cache(all, 1), 32U << 20);
  EXPECT_EQ(machine.last_level_cache({0, 1}, 2), 32U << 20);
  EXPECT_EQ(machine.last_level_cache({9}, 1), 0U);
}

TEST(Limits, FollowTheAffinityMask) {
  std::thread([] {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    EXPECT_EQ(process_limits().cores, 1U);
  }).join();
}

} // namespace
