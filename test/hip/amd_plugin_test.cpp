// What pi_hip does only on AMD's platform, over a stand-in for the runtime.
#include "fake_runtime.hpp"

#include <pi/pi.h>
#include <support/process.hpp>

#include <gmock/gmock.h>
#include <hip/hip_runtime_api.h>

#include <dlfcn.h>
#include <elf.h>

#include <numeric>

using testing::internal::CaptureStdout;
using testing::internal::GetCapturedStdout;

namespace {

#define ASSERT_OK(call) ASSERT_EQ(pi.call, PI_SUCCESS)

std::string code_object(const std::string& contents = "") {
  const Elf64_Ehdr header{{ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64}, ET_DYN, EM_AMDGPU};
  return std::string(reinterpret_cast<const char*>(&header), sizeof header) + contents;
}

/// Works on the second GPU.
class AmdPlugin : public testing::Test {
protected:
  void SetUp() override {
    void* const library =
        dlopen((support::program_folder() / "../lib/libpi_hip.so").c_str(), RTLD_NOW);
    ASSERT_TRUE(library) << dlerror();
    ASSERT_EQ(reinterpret_cast<decltype(&piPluginInit)>(dlsym(library, "piPluginInit"))(&plugin),
              PI_SUCCESS);
    pi_platform platform = nullptr;
    std::array<pi_device, 2> devices{};
    ASSERT_OK(piPlatformsGet(1, &platform, nullptr));
    ASSERT_OK(piDevicesGet(platform, 2, devices.data(), nullptr));
    device = devices[1];
    ASSERT_OK(piContextCreate(1, &device, &context));
    ASSERT_OK(piQueueCreate(context, device, PI_QUEUE_DEFAULT, &queue));
    fake::seen() = {};
  }

  void TearDown() override {
    if (kernel) pi.piKernelRelease(kernel);
    if (queue) pi.piQueueRelease(queue);
    if (context) pi.piContextRelease(context);
  }

  void load(const std::string& binary) {
    pi_program program = nullptr;
    ASSERT_OK(piProgramCreateWithBinary(context, device, binary.data(), binary.size(), &program));
    ASSERT_OK(piKernelCreate(program, "k", &kernel));
    ASSERT_OK(piProgramRelease(program));
  }

  pi_result launch(std::uint64_t size, pi_event* event = nullptr) {
    const pi_bytes closure{"", 1};
    const pi_launch shape{{size, 1, 1}, {256, 1, 1}, 1, &closure};
    return pi.piEnqueueKernelLaunch(queue, kernel, &shape, 0, nullptr, event);
  }

  pi_plugin plugin{PI_VERSION_MAJOR, PI_VERSION_MINOR, sizeof(pi_function_table)};
  const pi_function_table& pi = plugin.table;
  pi_device device = nullptr;
  pi_context context = nullptr;
  pi_queue queue = nullptr;
  pi_kernel kernel = nullptr;
};

TEST_F(AmdPlugin, ALaunchIsOnItsDeviceAndTheThreadKeepsItsOwn) {
  load(code_object());
  ASSERT_EQ(launch(512), PI_SUCCESS);
  const fake::launch& seen = fake::seen().launches.at(0);
  EXPECT_EQ(seen.symbol, "k");
  EXPECT_EQ(seen.device, 1);
  EXPECT_EQ(seen.argument.print_log, nullptr);
  int current = -1;
  EXPECT_EQ(hipGetDevice(&current), hipSuccess);
  EXPECT_EQ(current, 0);
  EXPECT_EQ(launch(1UL << 33), PI_ERROR_INVALID_GLOBAL_WORK_SIZE);
}

TEST_F(AmdPlugin, AWideLaunchIsCutIntoGridsOfUnder2To32Threads) {
  load(code_object("k$wide"));
  ASSERT_EQ(launch(1UL << 33), PI_SUCCESS);
  std::uint64_t groups = 0;
  for (const fake::launch& each : fake::seen().launches) {
    EXPECT_EQ(each.symbol, "k$wide");
    EXPECT_EQ(each.argument.first_group[0], groups);
    groups += each.grid[0];
  }
  EXPECT_EQ(groups, 1UL << 25);
}

TEST_F(AmdPlugin, EachWaitPrintsWhatItsKernelsLogged) {
  load(code_object(PI_GPU_PRINTS));
  pi_event first = nullptr;
  ASSERT_EQ(launch(256, &first), PI_SUCCESS);
  ASSERT_EQ(launch(256), PI_SUCCESS);
  CaptureStdout();
  pi.piEventsWait(1, &first);
  pi.piEventRelease(first);
  EXPECT_EQ(GetCapturedStdout(), "1 ");

  std::string expected = "2 ";
  CaptureStdout();
  for (int number = 3; number < 100; ++number) {
    launch(256);
    expected += std::to_string(number) + ' ';
  }
  pi.piQueueFinish(queue);
  EXPECT_EQ(GetCapturedStdout(), expected);

  CaptureStdout();
  launch(256);
  pi.piQueueRelease(std::exchange(queue, nullptr));
  EXPECT_EQ(GetCapturedStdout(), "100 ");
}

TEST_F(AmdPlugin, AFillOfWideWordsDoesNotWait) {
  std::array<char, 16> pattern{};
  std::iota(pattern.begin(), pattern.end(), 'a');
  for (const std::size_t width : {8, 16})
    for (const std::size_t count : {1, 2, 77}) {
      void* memory = nullptr;
      ASSERT_OK(piextUSMDeviceAlloc(context, device, 2000, 0, &memory));
      std::string expected(2000, '-');
      expected.copy(static_cast<char*>(memory), expected.size());
      for (std::size_t i = 0; i < width * count; ++i) expected[i] = pattern[i % width];
      fake::seen() = {};
      ASSERT_OK(
          piextUSMEnqueueFill(queue, memory, pattern.data(), width, count, 0, nullptr, nullptr));
      EXPECT_EQ(fake::seen().waits, 0);
      ASSERT_OK(piQueueFinish(queue));
      EXPECT_EQ(std::string(static_cast<char*>(memory), 2000), expected);
      ASSERT_OK(piextUSMFree(context, memory));
    }
}

TEST_F(AmdPlugin, ARectangleOfPageableMemoryWaitsForEarlierCommands) {
  std::string middle = "....";
  std::string result = "..";
  ASSERT_OK(piextUSMEnqueueMemcpy(queue, middle.data(), "abcd", 4, 0, nullptr, nullptr));
  const pi_rect_copy column{result.data(), 1, 2, middle.data(), 2, 4, {1, 2, 1}};
  ASSERT_OK(piextUSMEnqueueMemcpyRect(queue, &column, 0, nullptr, nullptr));
  ASSERT_OK(piQueueFinish(queue));
  EXPECT_EQ(result, "ac");
}

TEST_F(AmdPlugin, RefusesAnUnknownContextAndThePerThreadStream) {
  pi_platform platform = nullptr;
  ASSERT_OK(piPlatformsGet(1, &platform, nullptr));
  pi_context adopted = nullptr;
  EXPECT_EQ(pi.piextContextCreateWithNativeHandle(platform, 64, &adopted), PI_ERROR_INVALID_VALUE);
  pi_queue over = nullptr;
  const auto stream = reinterpret_cast<std::uintptr_t>(hipStreamPerThread);
  EXPECT_EQ(pi.piextQueueCreateWithNativeHandle(context, stream, &device, &over),
            PI_ERROR_INVALID_VALUE);
  const char* message = nullptr;
  std::int32_t code = 0;
  ASSERT_OK(piPluginGetLastError(&message, &code));
  EXPECT_THAT(message, testing::HasSubstr("per-thread"));
}

TEST_F(AmdPlugin, ABinaryThatIsCutShortNeverReachesTheRuntime) {
  std::string without_sections = code_object();
  without_sections[offsetof(Elf64_Ehdr, e_shnum)] = 9;
  for (const std::string& binary :
       {std::string(".version 8.1"), code_object().substr(0, 40), without_sections}) {
    pi_program program = nullptr;
    EXPECT_EQ(pi.piProgramCreateWithBinary(context, device, binary.data(), binary.size(), &program),
              PI_ERROR_INVALID_BINARY);
  }
}

TEST_F(AmdPlugin, ImagesAreLeftToTheRuntime) {
  const pi_image_desc desc{
      .dimensions = 1, .extent = {4, 1, 1}, .kind = PI_CHANNEL_FLOAT, .channel_bits = 32};
  pi_mem image = nullptr;
  std::uint64_t handle = 0;
  EXPECT_EQ(pi.piMemImageCreate(context, device, &desc, &image, &handle), PI_ERROR_UNSUPPORTED);
}

} // namespace
