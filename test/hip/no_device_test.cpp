// pi_hip for AMD's platform on a machine without such a GPU.
#include <support/process.hpp>

#include <gmock/gmock.h>

using testing::HasSubstr;
using testing::Not;

namespace {

class NoAmdGpu : public testing::Test {
protected:
  void SetUp() override {
    if (std::filesystem::exists("/dev/kfd") || std::filesystem::exists("/dev/dxg"))
      GTEST_SKIP() << "the machine has a driver for AMD GPUs";
  }

  /// Checks that only the CPU is listed, with no warning.
  static std::string list_devices(support::environment variables) {
    variables["ONEAPI_DEVICE_SELECTOR"] = "native_cpu:*;hip:*";
    const auto result =
        support::run({support::program_folder() / "sycl-ls", "--verbose"}, variables);
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.out, testing::AllOf(HasSubstr("[native_cpu:0]"), Not(HasSubstr("[hip:"))));
    EXPECT_THAT(result.err, Not(HasSubstr("PiSYCL")));
    return result.out + result.err;
  }
};

TEST_F(NoAmdGpu, TheRuntimeIsNotEvenLoaded) {
  EXPECT_THAT(list_devices({{"LD_DEBUG", "files"}}),
              testing::AllOf(HasSubstr("no AMD GPU driver"), HasSubstr("libpi_hip.so"),
                             Not(HasSubstr("libamdhip64"))));
}

TEST_F(NoAmdGpu, ALoadedRuntimeHasAllFunctionsAndFindsNoDevice) {
  const std::string text = list_devices({{"LD_PRELOAD", PISYCL_HIP_LIBRARY}});
  if (text.find("cannot be preloaded") != std::string::npos)
    GTEST_SKIP() << PISYCL_HIP_LIBRARY " is not installed";
  EXPECT_THAT(text, HasSubstr("the HIP runtime found no GPU: hipError"));
}

} // namespace
