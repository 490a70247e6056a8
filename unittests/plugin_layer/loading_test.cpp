#include "mock_plugin.hpp"
#include "plugin/discovery.hpp"

#include <support/errors.hpp>
#include <support/process.hpp>

#include <gmock/gmock.h>

#include <dlfcn.h>
#include <fstream>

namespace {

namespace fs = std::filesystem;
using namespace sycl::detail;
using support::throws;
using sycl::errc;
using testing::ElementsAre;
using testing::HasSubstr;

fs::path cpu_plugin() { return fs::path(runtime_folder()) / "libpi_native_cpu.so"; }

struct Plugin : testing::Test {
  mock::backend backend;
};

TEST_F(Plugin, IsInitializedAndThenTornDownOnce) {
  {
    plugin loaded(mock::backend::path());
    EXPECT_EQ(loaded.backend(), "mock");
    EXPECT_EQ(loaded.version(), "7.1");
    loaded.tear_down();
    EXPECT_TRUE(throws(errc::invalid, "shut down", [&] { loaded.piQueueFinish(nullptr); }));
  }
  EXPECT_THAT(backend.calls, ElementsAre("piPluginInit", "piTearDown"));
}

TEST_F(Plugin, OfAnotherMajorVersionIsRefused) {
  backend.major_version = 99;
  EXPECT_TRUE(throws(errc::runtime, "for PI version 99.0", [] { plugin{piPluginInit}; }));
  EXPECT_THAT(backend.calls, ElementsAre("piPluginInit"));
}

TEST_F(Plugin, WithoutRequiredEntriesIsRefusedByTheirNames) {
  backend.omitted = {"piQueueFinish", "piextUSMFree", "piextUSMHostAlloc"};
  EXPECT_TRUE(
      throws(errc::runtime, "entries: piQueueFinish piextUSMFree", [] { plugin{piPluginInit}; }));
}

TEST_F(Plugin, MissingOptionalEntryIsUnsupported) {
  backend.omitted = {"piextUSMHostAlloc"};
  backend.last_error = "stale";
  const plugin loaded(piPluginInit);
  EXPECT_TRUE(throws(errc::feature_not_supported, "does not offer this (mock: piextUSMHostAlloc",
                     [&] { loaded.piextUSMHostAlloc(nullptr, 1, 0, nullptr); }));
}

TEST_F(Plugin, MissingHintsBecomeMarkersWithTheSameOrdering) {
  backend.omitted = {"piextUSMEnqueuePrefetch", "piextUSMEnqueueMemAdvise"};
  const pi_event waits[2] = {};
  pi_event event = nullptr;
  testing::MockFunction<pi_result(pi_queue, std::uint32_t, const pi_event*, pi_event*)> marker;
  EXPECT_CALL(marker, Call(nullptr, 2, waits, &event)).Times(2);
  backend.on.piEnqueueEventsWait = marker.AsStdFunction();
  const plugin loaded(piPluginInit);
  loaded.piextUSMEnqueuePrefetch(nullptr, nullptr, 8, 2, waits, &event);
  loaded.piextUSMEnqueueMemAdvise(nullptr, nullptr, 8, 0, 2, waits, &event);
}

TEST_F(Plugin, FailureBecomesAnExceptionWithItsMessage) {
  backend.failures["piQueueFinish"] = {PI_ERROR_OUT_OF_DEVICE_MEMORY, "no room"};
  const plugin loaded(piPluginInit);
  EXPECT_TRUE(throws(errc::memory_allocation,
                     "no room (mock: piQueueFinish gave PI_ERROR_OUT_OF_DEVICE_MEMORY)",
                     [&] { loaded.piQueueFinish(nullptr); }));
}

TEST_F(Plugin, HandlesBalanceTheirReferences) {
  const plugin loaded(piPluginInit);
  backend.calls.clear();
  {
    context_handle context;
    loaded.piContextCreate(0, nullptr, context.out(loaded));
    const context_handle copy = context;
    const context_handle moved = std::move(context);
    EXPECT_EQ(copy.get(), moved.get());
  }
  EXPECT_THAT(backend.calls, ElementsAre("piContextCreate", "piContextRetain", "piContextRelease",
                                         "piContextRelease"));
}

/// A folder with the mock and a copy of the CPU plugin.
struct Discovery : Plugin {
  Discovery() {
    fs::create_symlink(fs::absolute(mock::backend::path()), folder.path() / "libpi_mock.so");
    fs::copy(cpu_plugin(), folder.path());
  }

  discovery search(const std::string& selector = "*:*", std::vector<std::string> extra = {}) {
    testing::internal::CaptureStderr();
    struct capture {
      std::string& text;
      ~capture() { text = testing::internal::GetCapturedStderr(); }
    } const until_return{warnings};
    return discovery({folder.path(), std::move(extra), parse_device_selector(selector)});
  }

  static std::vector<std::string> devices(const discovery& found) {
    std::vector<std::string> names;
    for (const auto& platform : found.platforms)
      for (const auto& [handle, label] : platform.devices) names.push_back(label.text());
    return names;
  }

  support::temporary_folder folder;
  std::string warnings;
};

TEST_F(Discovery, FindsEachPluginOfTheFolderAndExplainsTheOthers) {
  std::ofstream(folder.path() / "libother.so") << "not a plugin";
  const auto found = search();
  EXPECT_THAT(devices(found), ElementsAre("native_cpu:0", "mock:0"));
  EXPECT_THAT(found.explain_absences(), HasSubstr("cuda: there is no libpi_cuda.so in"));
  EXPECT_EQ(warnings, "");
}

TEST_F(Discovery, SelectedDevicesKeepTheirNumbers) {
  backend.devices = {PI_DEVICE_TYPE_GPU, PI_DEVICE_TYPE_CPU, PI_DEVICE_TYPE_GPU};
  EXPECT_THAT(devices(search("mock:gpu")), ElementsAre("mock:0", "mock:2"));
  EXPECT_THAT(search("mock:3").explain_absences(), HasSubstr("none of its devices (it has 3)"));
}

TEST_F(Discovery, SubDevicesComeFromTheWidestAffinityDomain) {
  backend.on.piDeviceGetInfo = [](pi_device, pi_device_info name, size_t, void* value, size_t*) {
    *static_cast<std::uint64_t*>(value) = name == PI_DEVICE_INFO_PARTITIONS ? 0b1010011 : 0;
    return PI_SUCCESS;
  };
  backend.on.piDevicePartition = [](auto, pi_partition by, auto, auto, auto, auto, auto* count) {
    *count = by == PI_PARTITION_L3_CACHE ? 2 : 0;
    return PI_SUCCESS;
  };
  EXPECT_THAT(devices(search("mock:0.*")), ElementsAre("mock:0.0", "mock:0.1"));
  EXPECT_THAT(devices(search("mock:0,0.1.*;!mock:0.1.0")), ElementsAre("mock:0", "mock:0.1.1"));
  backend.omitted = {"piDevicePartition"};
  EXPECT_THAT(devices(search("mock:0.*")), ElementsAre());
}

TEST_F(Discovery, FilteredOutPluginIsNotLoaded) {
  const auto found = search("!mock:*");
  EXPECT_THAT(backend.calls, testing::IsEmpty());
  EXPECT_THAT(found.explain_absences(), HasSubstr("mock: ONEAPI_DEVICE_SELECTOR=!mock:* filters"));
}

TEST_F(Discovery, UnknownBackendIsAnErrorThatListsTheKnown) {
  EXPECT_TRUE(throws(errc::invalid,
                     "'cdua' is not a backend. The backends are cuda, hip, level_zero, mock",
                     [&] { search("cdua:*"); }));
}

TEST_F(Discovery, MissingDriverIsKeptAsAReasonWithNoWarning) {
  backend.failures["piPlatformsGet"] = {PI_ERROR_DEVICE_NOT_FOUND, "no driver"};
  EXPECT_THAT(search().explain_absences(), HasSubstr("mock: no driver"));
  EXPECT_EQ(warnings, "");
}

TEST_F(Discovery, FailingPluginCostsOnlyItsOwnDevices) {
  for (const char* entry : {"piPlatformsGet", "piDevicesGet", "piDeviceGetInfo"}) {
    backend.failures = {{entry, {PI_ERROR_UNKNOWN, "on fire"}}};
    EXPECT_THAT(devices(search()), ElementsAre("native_cpu:0"));
    EXPECT_THAT(warnings, HasSubstr("the mock backend does not work: on fire"));
  }
}

TEST_F(Discovery, DamagedPluginCostsOnlyItsOwnDevices) {
  const auto damaged = folder.path() / "libpi_cuda.so";
  for (const std::uintmax_t size : {0, 10, 100, 5000, 20000}) {
    fs::copy(cpu_plugin(), damaged, fs::copy_options::overwrite_existing);
    fs::resize_file(damaged, size);
    const auto found = search();
    EXPECT_THAT(devices(found), ElementsAre("native_cpu:0", "mock:0"));
    EXPECT_THAT(warnings, HasSubstr("libpi_cuda.so: the file is damaged"));
    EXPECT_THAT(found.explain_absences(), HasSubstr("cuda: cannot load the plugin"));
  }
}

TEST_F(Discovery, BadExtraPluginsAreNamedWithTheirFault) {
  Dl_info library;
  dladdr(dlsym(RTLD_DEFAULT, "cos"), &library);
  EXPECT_THAT(devices(search("*:*", {"/no/such.so", folder.path(), library.dli_fname})),
              ElementsAre("native_cpu:0", "mock:0"));
  EXPECT_THAT(warnings, HasSubstr("/no/such.so: cannot read the file: No such file"));
  EXPECT_THAT(warnings, HasSubstr("Is a directory"));
  EXPECT_THAT(warnings, HasSubstr("has no piPluginInit"));
}

TEST_F(Discovery, ExtraPluginReplacesOursAndLoadsOnce) {
  backend.name = "native_cpu";
  const auto odd_name = folder.path() / "my plugin";
  fs::rename(folder.path() / "libpi_mock.so", odd_name);
  const auto found = search("*:*", {odd_name, mock::backend::path()});
  ASSERT_EQ(found.plugins.size(), 1U);
  EXPECT_EQ(found.plugins[0]->version(), "7.1");
  EXPECT_EQ(std::ranges::count(backend.calls, "piPluginInit"), 1);
}

TEST_F(Discovery, TearDownUnloadsTheLibrary) {
  const auto path = folder.path() / "libpi_native_cpu.so";
  const auto is_loaded = [&] {
    void* const library = dlopen(path.c_str(), RTLD_NOW | RTLD_NOLOAD);
    return library && dlclose(library) == 0;
  };
  const auto found = search("native_cpu:*");
  EXPECT_TRUE(is_loaded());
  found.plugins.at(0)->tear_down();
  EXPECT_FALSE(is_loaded());
}

} // namespace
