// Every kernel of the end-to-end tests as SPIR-V for Intel's GPUs.
#include "kernels.hpp"

#include <support/process.hpp>
#include <sycl/aspect.hpp>

#include <gmock/gmock.h>

#include <fstream>

namespace {

constexpr const char* intel_gpu = "spirv64 group=1024 sub-group=16 fp16";

/// Runs `command` with the module's file as its last word.
support::process_result run_on(const std::string& module, std::vector<std::string> command) {
  const support::temporary_folder folder;
  command.push_back(folder.path() / "kernel.spv");
  std::ofstream(command.back(), std::ios::binary) << module;
  return support::run(command);
}

TEST(Spirv, EveryTestKernelIsValid) {
  const std::size_t count = targets::for_each_test_kernel([](const targets::test_kernel& kernel) {
    const auto result = run_on(compile(kernel, PI_BINARY_SPIRV, intel_gpu),
                               {PISYCL_SPIRV_VAL, "--target-env", "spv1.2"});
    EXPECT_EQ(result.status, 0) << kernel.name << ": " << result.err;
  });
  EXPECT_GT(count, 200U);
}

TEST(Spirv, IntelsCompilerTakesEveryTestKernel) {
  if (!std::filesystem::exists(PISYCL_OCLOC))
    GTEST_SKIP() << "ocloc, of intel-opencl-icd, is not installed";
  targets::for_each_test_kernel([](const targets::test_kernel& kernel) {
    // The first has no double, and the second no sub-groups of 8.
    const bool has_doubles = (kernel.aspects >> static_cast<int>(sycl::aspect::fp64) & 1) != 0;
    const support::temporary_folder output;
    const auto result = run_on(compile(kernel, PI_BINARY_SPIRV, intel_gpu),
                               {PISYCL_OCLOC, "compile", "-q", "-spirv_input", "-device",
                                has_doubles ? "pvc" : "tgllp", "-out_dir", output.path(), "-file"});
    EXPECT_EQ(result.status, 0) << kernel.name << ": " << result.out << result.err;
  });
}

} // namespace
