#include <support/process.hpp>

#include <gmock/gmock.h>

#include <fstream>

namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr auto cpu_line =
    R"(\[native_cpu:cpu\]\[native_cpu:0\] PiSYCL Native CPU, [^\[]+ \[[0-9.]+\])";

support::process_result sycl_ls(support::environment variables, const std::string& flag = "") {
  variables.try_emplace("ONEAPI_DEVICE_SELECTOR", "");
  std::vector<std::string> command{support::program_folder() / "sycl-ls"};
  if (!flag.empty()) command.push_back(flag);
  return support::run(command, variables);
}

TEST(SyclLs, PrintsALineADeviceAndNothingElse) {
  for (const support::environment& variables :
       {support::environment{{"ONEAPI_DEVICE_SELECTOR", " Native_CPU : 0 "}},
        support::environment{{"SYCL_DEVICE_FILTER", "native_cpu:cpu"}}}) {
    const auto result = sycl_ls(variables);
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.out, testing::MatchesRegex(cpu_line + std::string("\n")));
    EXPECT_EQ(result.err, "");
  }
}

TEST(SyclLs, VerboseGivesDetailsChoicesAndAbsences) {
  const auto out = sycl_ls({{"ONEAPI_DEVICE_SELECTOR", "*:cpu"}}, "--verbose").out;
  EXPECT_THAT(out, ContainsRegex("Aspects: +cpu .*fp64"));
  EXPECT_THAT(out, ContainsRegex(std::string("cpu_selector_v: +") + cpu_line));
  EXPECT_THAT(out, ContainsRegex("gpu_selector_v: +no device"));
  EXPECT_THAT(out,
              ContainsRegex("cuda: (ONEAPI_DEVICE_SELECTOR=.:cpu filters it out|there is no)"));
}

TEST(SyclLs, SaysSoIfNoDeviceIsLeft) {
  const auto result = sycl_ls({{"ONEAPI_DEVICE_SELECTOR", "!*:*"}});
  EXPECT_EQ(result.out, "");
  EXPECT_THAT(result.err, HasSubstr("no device; --verbose says why"));
}

TEST(SyclLs, BadInputIsAnErrorThatNamesIt) {
  for (const auto& [name, value] : support::environment{{"ONEAPI_DEVICE_SELECTOR", "vulkan:gpu"},
                                                        {"SYCL_DEVICE_FILTER", "gpu:first"},
                                                        {"SYCL_PI_TRACE", "all"}}) {
    const auto result = sycl_ls({{name, value}});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, testing::AllOf(HasSubstr(name), HasSubstr(value)));
  }
  EXPECT_THAT(sycl_ls({}, "--loud").err, HasSubstr("--loud"));
}

TEST(SyclLs, BrokenPluginIsNamedAndTheOtherDevicesStay) {
  const support::temporary_folder folder;
  const auto path = folder.path() / "libpi_broken.so";
  std::ofstream(path) << "not a library";
  const auto result = sycl_ls({{"PISYCL_PLUGINS", path}}, "--verbose");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, ContainsRegex(cpu_line));
  EXPECT_THAT(result.out, HasSubstr("broken: cannot load the plugin " + path.string()));
  EXPECT_THAT(result.err, HasSubstr("the file is damaged"));
}

TEST(SyclLs, TraceBitsChooseDiscoveryAndCalls) {
  const auto discovery = sycl_ls({{"SYCL_PI_TRACE", "1"}}, "--verbose");
  EXPECT_THAT(discovery.err,
              HasSubstr("SYCL_PI_TRACE[basic]: Plugin found and successfully loaded: "
                        "libpi_native_cpu.so [ PluginVersion: "));
  EXPECT_THAT(discovery.out, HasSubstr("SYCL_PI_TRACE[all]: Selected device: -> final score = "));
  EXPECT_THAT(discovery.out, Not(HasSubstr("--->")));

  const auto calls = sycl_ls({{"SYCL_PI_TRACE", "2"}});
  EXPECT_THAT(calls.out, HasSubstr("---> piPlatformsGet(\n"));
  EXPECT_THAT(calls.out, testing::EndsWith("---> piTearDown(\n\tvoid* : nullptr\n"
                                           ") ---> \tpi_result : PI_SUCCESS\n\n"));
  EXPECT_EQ(calls.err, "");
}

} // namespace
