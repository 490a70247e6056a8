#include "support/settings.hpp"

#include <support/errors.hpp>

#include <gmock/gmock.h>

#include <random>

namespace {

using namespace sycl::detail;
using support::throws;
using sycl::errc;
using testing::ElementsAre;

const device_label machine[] = {
    {"native_cpu", PI_DEVICE_TYPE_CPU, 0}, {"cuda", PI_DEVICE_TYPE_GPU, 0},
    {"cuda", PI_DEVICE_TYPE_GPU, 1},       {"opencl", PI_DEVICE_TYPE_CPU, 0},
    {"opencl", PI_DEVICE_TYPE_GPU, 1},     {"opencl", PI_DEVICE_TYPE_ACCELERATOR, 2}};

/// The selected positions in `machine`, as digits.
std::string picks(const device_selection& selection) {
  std::string digits;
  for (char digit = '0'; const auto& device : machine) {
    if (selection.selects(device)) digits += digit;
    ++digit;
  }
  return digits;
}

using cases = std::initializer_list<std::pair<const char*, const char*>>;

TEST(DeviceSelector, PicksWhatItNames) {
  for (const auto& [text, expected] : cases{{"*:*", "012345"},
                                            {"cuda:*", "12"},
                                            {"*:cpu", "03"},
                                            {"opencl:0,fpga", "35"},
                                            {"cuda:1;native_cpu:cpu", "02"},
                                            {"!cuda:*", "0345"},
                                            {"!*:cpu;opencl:*", "45"},
                                            {"cuda:0;!cuda:0", ""},
                                            {" CUDA : 0 , 1 ; ! cuda:1 ;\r\n", "1"},
                                            {"ext_oneapi_cuda:gpu", "12"},
                                            {"cuda:0.1", ""},
                                            {"!cuda:*.*.*", "012345"}})
    EXPECT_EQ(picks(parse_device_selector(text)), expected) << text;
}

TEST(DeviceSelector, SubDevicesAreNamedAtTheirLevelAndDiscardedWithTheirParent) {
  const device_label part{"opencl", PI_DEVICE_TYPE_GPU, 1, {2}};
  EXPECT_EQ(part.text(), "opencl:1.2");
  for (const char* text : {"opencl:1.2", "*:gpu.*", "opencl:*.*;!opencl:1.0"}) {
    EXPECT_TRUE(parse_device_selector(text).selects(part)) << text;
    EXPECT_TRUE(parse_device_selector(text).may_select("opencl")) << text;
  }
  for (const char* text : {"opencl:1", "opencl:1.1", "opencl:1.2.*", "*:*.*;!opencl:1", "!cuda:*"})
    EXPECT_FALSE(parse_device_selector(text).selects(part)) << text;
}

TEST(DeviceSelector, NamesTheBadPartAndTheForm) {
  for (const auto& [text, fault] : cases{{"cuda", "ONEAPI_DEVICE_SELECTOR: 'cuda' needs one ':'"},
                                         {"cuda:gpu:0", "The form is [!]backend:device"},
                                         {":gpu", "does not start with a backend"},
                                         {"cuda:", "lacks a device"},
                                         {"cuda:gpuu", "'gpuu' is not a device"},
                                         {"cuda:-1", "'-1' is not a device"},
                                         {"cuda:99999999999999999999", "is not a device"},
                                         {"cuda:0.x", "not a sub-device"},
                                         {"cuda:0.0.0.0", "two levels"},
                                         {";", "names no device"}})
    EXPECT_TRUE(throws(errc::invalid, fault, [&] { parse_device_selector(text); })) << text;
}

TEST(DeviceSelector, SparesBackendsThatCannotMatch) {
  EXPECT_FALSE(parse_device_selector("*:cpu").may_select("cuda"));
  EXPECT_FALSE(parse_device_selector("!*:gpu").may_select("cuda"));
  EXPECT_FALSE(parse_device_selector("cuda:0").may_select("opencl"));
  EXPECT_TRUE(parse_device_selector("*:cpu").may_select("opencl"));
  EXPECT_TRUE(parse_device_selector("!cuda:0").may_select("cuda"));
}

TEST(DeviceSelector, RandomTextIsRefusedOrNeverSparesASelectedBackend) {
  const char* const words[] = {"cuda", "opencl", "*", "*", ":",   ":",   ":", ";",
                               ",",    "!",      "0", "1", "gpu", "cpu", ".", " "};
  std::mt19937 random(1);
  int accepted = 0;
  for (int round = 0; round < 20'000; ++round) {
    std::string text;
    for (auto count = random() % 8; count != 0; --count) text += words[random() % std::size(words)];
    for (const auto parse : {parse_device_selector, parse_device_filter}) try {
        const auto selection = parse(text);
        ++accepted;
        for (const auto& device : machine)
          ASSERT_TRUE(!selection.selects(device) || selection.may_select(device.backend)) << text;
      } catch (const sycl::exception& error) {
        ASSERT_EQ(error.code(), errc::invalid);
      }
  }
  EXPECT_GT(accepted, 1000);
}

TEST(DeviceFilter, NumbersCountWithinABackend) {
  for (const auto& [text, expected] : cases{{"*", "012345"},
                                            {"cuda", "12"},
                                            {"gpu", "124"},
                                            {"1", "24"},
                                            {"opencl:gpu:1", "4"},
                                            {"opencl:gpu:0", ""},
                                            {"cuda:1", "2"},
                                            {"*:acc", "5"},
                                            {"host", "03"},
                                            {"Native_CPU , cuda:*:0", "01"}})
    EXPECT_EQ(picks(parse_device_filter(text)), expected) << text;
  EXPECT_TRUE(throws(errc::invalid,
                     "SYCL_DEVICE_FILTER: 'gpu:cuda' has an unknown or misplaced part, 'cuda'",
                     [] { parse_device_filter("gpu:cuda"); }));
}

TEST(FilterString, NumbersCountAmongTheMatches) {
  EXPECT_THAT(apply_filter_string("gpu:2", machine), ElementsAre(4));
  EXPECT_THAT(apply_filter_string("opencl:gpu:0", machine), ElementsAre(4));
  EXPECT_THAT(apply_filter_string("accelerator, CPU, 0", machine), ElementsAre(0, 3, 5));
  EXPECT_THAT(apply_filter_string("hip", machine), ElementsAre());
  for (const char* text : {"", "bob", "cuda:gpu:0:0", "cuda::0"})
    EXPECT_TRUE(
        throws(errc::runtime, "filter_selector: '", [&] { apply_filter_string(text, machine); }));
}

struct Settings : testing::Test {
  void set(const char* name, const char* value) {
    const char* old = std::getenv(name);
    saved.try_emplace(name, old ? old : "");
    setenv(name, value, 1);
  }
  ~Settings() override {
    for (const auto& [name, value] : saved) setenv(name.c_str(), value.c_str(), 1);
  }
  std::map<std::string, std::string> saved;
};

TEST_F(Settings, SelectorWinsOverFilterUnlessItIsBlank) {
  set("SYCL_DEVICE_FILTER", "cpu");
  set("ONEAPI_DEVICE_SELECTOR", "cuda:0");
  EXPECT_EQ(picks(settings::devices()), "1");
  set("ONEAPI_DEVICE_SELECTOR", " ");
  EXPECT_EQ(picks(settings::devices()), "03");
}

TEST_F(Settings, TraceIsABitMask) {
  for (const auto& [value, expected] :
       cases{{"", ""}, {"0", ""}, {"1", "d"}, {" 2\r", "c"}, {"-1", "dc"}}) {
    set("SYCL_PI_TRACE", value);
    const auto [discovery, calls] = settings::trace();
    EXPECT_EQ(std::string(discovery ? "d" : "") + (calls ? "c" : ""), expected);
  }
  set("SYCL_PI_TRACE", "yes");
  EXPECT_TRUE(throws(errc::invalid, "SYCL_PI_TRACE: 'yes' is not 0, 1", settings::trace));
}

TEST_F(Settings, PluginPathsKeepTheirCaseAndInnerSpaces) {
  set("PISYCL_PLUGINS", ":/My Plugins/a.so : b.so::");
  EXPECT_THAT(settings::extra_plugins(), ElementsAre("/My Plugins/a.so", "b.so"));
}

TEST_F(Settings, CacheFolderFollowsTheFirstUsableVariable) {
  for (const char* name : {"SYCL_CACHE_PERSISTENT", "SYCL_CACHE_DIR", "HOME"}) set(name, "");
  set("XDG_CACHE_HOME", "relative");
  EXPECT_EQ(settings::cache_directory(), "");
  set("HOME", "/home/user");
  EXPECT_EQ(settings::cache_directory(), "/home/user/.cache/pisycl");
  set("XDG_CACHE_HOME", "/xdg");
  EXPECT_EQ(settings::cache_directory(), "/xdg/pisycl");
  set("SYCL_CACHE_DIR", "~/kernels");
  EXPECT_EQ(settings::cache_directory(), "/home/user/kernels");
  set("SYCL_CACHE_DIR", "Kernels");
  EXPECT_EQ(settings::cache_directory(), "Kernels");
  set("SYCL_CACHE_PERSISTENT", "OFF");
  EXPECT_EQ(settings::cache_directory(), "");
  set("SYCL_CACHE_PERSISTENT", "maybe");
  EXPECT_TRUE(throws(errc::invalid, "'maybe' is not one of", settings::cache_directory));
}

TEST_F(Settings, CacheSizeIsInMegabytes) {
  set("SYCL_CACHE_MAX_SIZE", "3");
  EXPECT_EQ(settings::cache_max_size(), 3U << 20);
  for (const char* value : {"-1", "1GB", "18446744073709551615"}) {
    set("SYCL_CACHE_MAX_SIZE", value);
    EXPECT_TRUE(throws(errc::invalid, "megabytes", settings::cache_max_size));
  }
}

} // namespace
