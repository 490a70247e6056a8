// Launches that are held back behave as if they were not.
#include "fixture.hpp"

#include <support/process.hpp>

#include <filesystem>
#include <fstream>
#include <sys/mman.h>
#include <sys/wait.h>

namespace tuning_test {
namespace {

using flag = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::system>;
constexpr std::size_t n = 256;

struct Holding : testing::Test {
  ~Holding() override { sycl::free(flags, queue); }

  sycl::event increment(int step = 1) {
    return queue.parallel_for(n, [step, out = counters.data()](sycl::id<1> i) { out[i] += step; });
  }

  sycl::queue queue = queue_with("eager");
  shared_array<int> counters{queue, n};
  int* const flags = new (sycl::malloc_host<int>(2, queue)) int[2]{};
};

TEST_F(Holding, WorkStartsWithNoFurtherCall) {
  sycl::queue usual = queue_with("on");
  int* const count = new (sycl::malloc_host<int>(1, usual)) int(0);
  for (int round = 1; round <= 20; ++round) {
    for (int step = 0; step < 50; ++step)
      usual.single_task([=] { flag(*count).store(flag(*count).load() + 1); });
    ASSERT_TRUE(eventually([&] { return flag(*count).load() == 50 * round; }));
    // Long enough, now and then, for the thread that sends it on to go to sleep.
    std::this_thread::sleep_for(std::chrono::microseconds(200 * round));
  }
  sycl::free(count, usual);
}

TEST_F(Holding, AnEventDoesNotWaitForALaterKernelThatWaitsForTheHost) {
  if (queue.get_backend() == sycl::backend::opencl ||
      queue.get_backend() == sycl::backend::ext_oneapi_level_zero)
    GTEST_SKIP() << "a wait in these drivers may itself run the later kernel";
  const auto block = [&] {
    queue.single_task([go = flags] {
      while (flag(*go).load() == 0) continue;
    });
  };
  // Loading a kernel may wait for the device.
  *flags = 1;
  increment();
  block();
  queue.wait();
  for (int round = 0; round < 8; ++round) {
    flag(*flags).store(0);
    increment().wait();
    const sycl::event earlier = increment();
    block();
    earlier.wait();
    flag(*flags).store(1);
    queue.wait();
  }
  EXPECT_EQ(counters.values(), std::vector(n, 17));
}

TEST_F(Holding, EventsThatAreKeptAllComplete) {
  std::vector<sycl::event> events;
  events.reserve(300);
  for (int i = 0; i < 300; ++i) events.push_back(increment());
  events[150].wait();
  for (int i = 0; i <= 150; ++i)
    EXPECT_EQ(events[i].get_info<sycl::info::event::command_execution_status>(),
              sycl::info::event_command_status::complete);
  EXPECT_EQ(counters.values(), std::vector(n, 300));
}

TEST(Replay, ASequenceThatRepeatsTakesEachLaunchsOwnArguments) {
  sycl::queue queue = queue_with("on");
  shared_array<unsigned> cells(queue, 2 * n + 2, 1);
  std::vector<unsigned> expected(cells.begin(), cells.end());
  for (unsigned step = 0; step < 2000; ++step) {
    const std::size_t from = step % 2 * (n + 1), to = n + 1 - from, count = n - step / 700;
    unsigned* const all = cells.data();
    queue.parallel_for(count, [=](sycl::id<1> i) {
      all[to + i] = all[from + i] * 3 + all[from + i + 1] + step / 3;
    });
    for (std::size_t i = 0; i < count; ++i)
      expected[to + i] = expected[from + i] * 3 + expected[from + i + 1] + step / 3;
    if (step % 100 == 99) queue.wait();
  }
  EXPECT_EQ(cells.values(), expected);
}

TEST_F(Holding, AFailureInASequenceThatRepeatsIsReportedOnce) {
  int failures = 0;
  sycl::queue checked(
      queue.get_context(), queue.get_device(),
      [&](const sycl::exception_list& all) { failures += all.size(); }, in_order);
  for (int round = 0; round < 10; ++round) {
    for (int step = 0; step < 8; ++step)
      checked.single_task([count = counters.data()] {
        ++*count;
        assert(*count != 60);
      });
    checked.wait_and_throw();
    EXPECT_EQ(failures, round >= 7 ? 1 : 0);
  }
}

TEST_F(Holding, SeveralThreadsShareAQueue) {
  std::vector<std::jthread> threads;
  threads.reserve(8);
  for (int k = 0; k < 8; ++k)
    threads.emplace_back([&] {
      for (int i = 0; i < 200; ++i)
        if (const sycl::event done = increment(); i % 37 == 0) done.wait();
    });
  threads.clear();
  EXPECT_EQ(counters.values(), std::vector(n, 1600));
}

TEST_F(Holding, AForkedChildDoesNotRunThemAgain) {
  if (queue.get_backend() != sycl::backend::ext_oneapi_native_cpu)
    GTEST_SKIP() << "only the CPU backend survives a fork";
  void* const both =
      mmap(nullptr, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  queue.single_task([=] { ++*static_cast<int*>(both); });
  const pid_t child = fork();
  queue.wait();
  if (child == 0) _exit(0);
  waitpid(child, nullptr, 0);
  EXPECT_EQ(*static_cast<int*>(both), 1);
  munmap(both, sizeof(int));
}

/// How often the runtime's own threads have been scheduled.
long switches_of_services() {
  long count = 0;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    std::ifstream status(task.path() / "status");
    std::string word;
    status >> word >> word;
    if (!word.starts_with("pisycl-")) continue;
    for (long number = 0; status >> word;)
      if (word.ends_with("ctxt_switches:") && status >> number) count += number;
  }
  return count;
}

TEST_F(Holding, AnIdleProgramWakesNoThread) {
  for (int i = 0; i < 100; ++i) increment();
  queue.wait();
  if (switches_of_services() == 0) GTEST_SKIP() << "the system does not count context switches";
  EXPECT_TRUE(eventually([] {
    const long before = switches_of_services();
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    return switches_of_services() == before;
  }));
}

support::process_result run_program(const char* ending, const support::environment& variables) {
  return support::run({support::program_folder() / "tuning_program", ending}, variables);
}

TEST(Program, MayEndWhileKernelsAreHeldOrBeingCompiled) {
  const support::temporary_folder cache;
  for (const char* milliseconds : {"0", "60", "110", "160", "600"}) {
    const auto result = run_program(
        milliseconds, {{"PISYCL_OPTIMIZE", ""}, {"SYCL_CACHE_DIR", cache.path() / milliseconds}});
    EXPECT_EQ(result.status, 0) << result.err;
    EXPECT_THAT(result.out, HasSubstr("right"));
  }
}

TEST(Program, FindsItsVariantsInTheCacheWithoutTheJit) {
  const support::temporary_folder cache;
  const support::environment eager{{"PISYCL_OPTIMIZE", "eager,report"},
                                   {"SYCL_CACHE_DIR", cache.path()}};
  const auto first = run_program("0", eager), second = run_program("0", eager);
  EXPECT_THAT(first.out, HasSubstr("the JIT is loaded"));
  EXPECT_THAT(second.out, testing::AllOf(HasSubstr("right"), Not(HasSubstr("the JIT is loaded"))));
  EXPECT_THAT(second.err, HasSubstr("fused"));
}

} // namespace
} // namespace tuning_test
