// pi_cuda, or pi_hip on NVIDIA's platform, through its function table, with PTX that the JIT did
// not make.
#include <pi/pi.h>
#include <support/process.hpp>

#include <gmock/gmock.h>

#include <dlfcn.h>

#include <cstdlib>
#include <cstring>
#include <numeric>

using testing::HasSubstr;

namespace {

constexpr std::string_view store_ptx = R"(
  .version 8.1
  .target sm_70
  .address_size 64
  .visible .entry store(.param .u64 to, .param .u32 value) {
    .reg .b64 %to;
    .reg .b32 %value;
    ld.param.u64 %to, [to];
    ld.param.u32 %value, [value];
    st.u32 [%to], %value;
    ret;
  })";

#define ASSERT_OK(call) ASSERT_EQ(pi.call, PI_SUCCESS) << last_error()

class CudaPlugin : public testing::Test {
protected:
  void SetUp() override {
    const char* const chosen = std::getenv("PISYCL_PLUGINS");
    const std::string path = chosen ? chosen : support::program_folder() / "../lib/libpi_cuda.so";
    void* const library = dlopen(path.c_str(), RTLD_NOW);
    ASSERT_TRUE(library) << dlerror();
    ASSERT_EQ(reinterpret_cast<decltype(&piPluginInit)>(dlsym(library, "piPluginInit"))(&plugin),
              PI_SUCCESS);
    pi_platform platform = nullptr;
    ASSERT_OK(piPlatformsGet(1, &platform, nullptr));
    ASSERT_OK(piDevicesGet(platform, 1, &device, nullptr));
    ASSERT_OK(piContextCreate(1, &device, &context));
    ASSERT_OK(piQueueCreate(context, device, PI_QUEUE_DEFAULT, &queue));
    void* pointer = nullptr;
    ASSERT_OK(piextUSMDeviceAlloc(context, device, size, 0, &pointer));
    memory = static_cast<unsigned char*>(pointer);
  }

  void TearDown() override {
    if (queue) pi.piQueueRelease(queue);
    if (context) pi.piContextRelease(context);
  }

  const char* last_error() const {
    const char* message = "";
    std::int32_t code = 0;
    pi.piPluginGetLastError(&message, &code);
    return message;
  }

  std::vector<unsigned char> read_back(const void* from) {
    std::vector<unsigned char> bytes(size);
    EXPECT_EQ(pi.piextUSMEnqueueMemcpy(queue, bytes.data(), from, size, 0, nullptr, nullptr),
              PI_SUCCESS);
    EXPECT_EQ(pi.piQueueFinish(queue), PI_SUCCESS) << last_error();
    return bytes;
  }

  static constexpr std::size_t size = 100'000;
  pi_plugin plugin{PI_VERSION_MAJOR, PI_VERSION_MINOR, sizeof(pi_function_table)};
  const pi_function_table& pi = plugin.table;
  pi_device device = nullptr;
  pi_context context = nullptr;
  pi_queue queue = nullptr;
  unsigned char* memory = nullptr;
};

TEST_F(CudaPlugin, BadPtxIsRefusedWithTheDriversLog) {
  const std::string broken = std::string(store_ptx) + " nonsense";
  pi_program program = nullptr;
  EXPECT_EQ(pi.piProgramCreateWithBinary(context, device, broken.data(), broken.size(), &program),
            PI_ERROR_INVALID_BINARY);
  EXPECT_THAT(last_error(), HasSubstr("nonsense"));
}

TEST_F(CudaPlugin, ForeignPtxRunsAndBadLaunchesAreRefused) {
  pi_program program = nullptr;
  pi_kernel kernel = nullptr;
  ASSERT_OK(
      piProgramCreateWithBinary(context, device, store_ptx.data(), store_ptx.size(), &program));
  EXPECT_EQ(pi.piKernelCreate(program, "absent", &kernel), PI_ERROR_INVALID_KERNEL_NAME);
  ASSERT_OK(piKernelCreate(program, "store", &kernel));
  ASSERT_OK(piProgramRelease(program));

  const std::uint32_t value = 42;
  const pi_bytes arguments[] = {{&memory, sizeof memory}, {&value, sizeof value}};
  const auto run = [&](const pi_launch& launch) {
    return pi.piEnqueueKernelLaunch(queue, kernel, &launch, 0, nullptr, nullptr);
  };
  EXPECT_EQ(run({{64, 64, 1}, {64, 64, 1}, 2, arguments}), PI_ERROR_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(run({{1, 1, 1}, {1, 1, 1}, 2, arguments, 1 << 20}), PI_ERROR_OUT_OF_RESOURCES);
  EXPECT_EQ(run({{1, 70000, 1}, {1, 1, 1}, 2, arguments}), PI_ERROR_INVALID_GLOBAL_WORK_SIZE);
  EXPECT_EQ(run({{1, 1, 1}, {1, 1, 1}, 2, arguments}), PI_SUCCESS) << last_error();
  ASSERT_OK(piKernelRelease(kernel));
  EXPECT_EQ(read_back(memory)[0], value);
}

TEST_F(CudaPlugin, FillsOfEveryPatternSizeAndAlignmentReachEveryKindOfMemory) {
  void* pinned = nullptr;
  void* shared = nullptr;
  ASSERT_OK(piextUSMHostAlloc(context, size, 0, &pinned));
  ASSERT_OK(piextUSMSharedAlloc(context, device, size, 0, &shared));
  std::vector<unsigned char> pageable(size), pattern(20'000);
  std::iota(pattern.begin(), pattern.end(), 1);
  for (void* const target :
       {static_cast<void*>(memory), pinned, shared, static_cast<void*>(pageable.data())})
    for (const std::size_t width : {1, 2, 3, 4, 8, 12, 16, 32, 20'000})
      for (const std::size_t offset : {0, 1, 4, 8}) {
        const std::size_t count = (size - 100) / width;
        std::vector<unsigned char> expected(size);
        for (std::size_t i = 0; i < count * width; ++i) expected[offset + i] = pattern[i % width];
        ASSERT_OK(piextUSMEnqueueFill(queue, target, "", 1, size, 0, nullptr, nullptr));
        ASSERT_OK(piextUSMEnqueueFill(queue, static_cast<char*>(target) + offset, pattern.data(),
                                      width, count, 0, nullptr, nullptr));
        ASSERT_TRUE(read_back(target) == expected) << width << " bytes at " << offset;
      }
}

TEST_F(CudaPlugin, RectanglesWithOddPitchesMoveToFromAndWithinTheDevice) {
  std::vector<unsigned char> source(size);
  std::iota(source.begin(), source.end(), 0);
  for (const std::size_t slice_gap : {0, 5}) {
    const std::size_t slice = 13 * 6 + slice_gap;
    std::vector<unsigned char> actual(size), expected(size);
    for (std::size_t row = 0; row < 15; ++row)
      std::memcpy(&expected[row * 7], &source[row / 5 * 99 + row % 5 * 11], 7);
    for (const pi_rect_copy& copy :
         {pi_rect_copy{memory + 1, 13, slice, source.data(), 11, 99, {7, 5, 3}},
          pi_rect_copy{memory + 5003, 9, 45, memory + 1, 13, slice, {7, 5, 3}},
          pi_rect_copy{actual.data(), 7, 35, memory + 5003, 9, 45, {7, 5, 3}}})
      ASSERT_OK(piextUSMEnqueueMemcpyRect(queue, &copy, 0, nullptr, nullptr));
    ASSERT_OK(piQueueFinish(queue));
    EXPECT_TRUE(actual == expected) << "with a gap of " << slice_gap;
  }
}

} // namespace
