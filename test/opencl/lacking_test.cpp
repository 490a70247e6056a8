// Devices that lack something. Each test runs in a process of its own, under lacking_layer.cpp.
#include <support/errors.hpp>
#include <support/process.hpp>

#include <sycl/sycl.hpp>

#include <gmock/gmock.h>

#include <cassert>
#include <cstdio>

using support::throws;
using sycl::errc;
using testing::HasSubstr;

namespace {

support::environment lacking(const char* what) {
  return {{"OPENCL_LACKS", what},
          {"OPENCL_LAYERS", support::program_folder() / "../lib/test/liblacking_layer.so"}};
}

/// Gives true in the process that lacks `what`, and else runs the test in such a one.
bool lacks(const char* what) {
  if (std::getenv("OPENCL_LACKS")) return true;
  const auto& self = *testing::UnitTest::GetInstance()->current_test_info();
  const auto result = support::run(
      {"/proc/self/exe", std::string("--gtest_filter=Lacking.") + self.name()}, lacking(what));
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_THAT(result.out, HasSubstr("[  PASSED  ] 1 test"));
  return false;
}

TEST(Lacking, ADeviceThatRunsNoKernelIsListedWithTheReason) {
  EXPECT_THAT(support::run({support::program_folder() / "sycl-ls"}, lacking("spirv")).out,
              HasSubstr("(runs no SYCL kernel: its driver takes no SPIR-V)"));
  EXPECT_THAT(support::run({support::program_folder() / "sycl-ls"}, lacking("seq-cst")).out,
              HasSubstr("(runs no SYCL kernel: its atomics lack an order"));
}

TEST(Lacking, ADeviceWithoutSpirvIsNeverSelectedAndRefusesKernels) {
  if (!lacks("spirv")) return;
  EXPECT_TRUE(throws(errc::runtime, "takes no SPIR-V", [] { sycl::device(); }));
  EXPECT_TRUE(throws(errc::runtime, "takes no SPIR-V", [] { sycl::device{sycl::cpu_selector_v}; }));
  sycl::queue q(sycl::device::get_devices().front());
  EXPECT_FALSE(q.get_device().has(sycl::aspect::online_compiler));
  EXPECT_TRUE(throws(errc::kernel_not_supported, "takes no SPIR-V", [&] { q.single_task([] {}); }));
}

/// Also tests buffers.
void expect_assertions_and_printf() {
  sycl::queue q(
      [](const sycl::exception_list& errors) { std::rethrow_exception(*errors.begin()); });
  sycl::buffer<std::size_t> values(100);
  const auto run = [&](std::size_t limit) {
    q.submit([&](sycl::handler& h) {
      const sycl::accessor all(values, h);
      h.parallel_for(100, [=](std::size_t i) {
        assert(i < limit);
        all[i] = i + limit;
      });
    });
  };
  run(99);
  for (int later = 0; later < 2000; ++later) run(100);
  EXPECT_TRUE(throws(errc::kernel, "i < limit", [&] { q.wait_and_throw(); }));
  run(100);
  q.wait_and_throw();
  EXPECT_EQ(values.get_host_access()[99], 199);

  testing::internal::CaptureStdout();
  sycl::event last;
  for (const int each : {1, 2, 3}) last = q.single_task(last, [=] { std::printf("%d ", each); });
  last.wait();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "1 2 3 ");
}

TEST(Lacking, CoarseSvmIsEnoughForAllButHostAndSharedMemory) {
  if (!lacks("usm,fine-grain,fp64")) return;
  const sycl::queue q;
  for (const auto missing : {sycl::aspect::usm_host_allocations,
                             sycl::aspect::usm_shared_allocations, sycl::aspect::fp64})
    EXPECT_FALSE(q.get_device().has(missing));
  EXPECT_TRUE(throws(errc::feature_not_supported, "shared", [&] { sycl::malloc_shared(8, q); }));
  expect_assertions_and_printf();
}

TEST(Lacking, KernelsReportWithoutAtomicsOnHostMemory) {
  if (lacks("host-atomics")) expect_assertions_and_printf();
}

} // namespace
