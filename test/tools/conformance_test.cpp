#include <support/process.hpp>

#include <gmock/gmock.h>

#include <fstream>

namespace {

using testing::HasSubstr;

support::process_result conformance(std::vector<std::string> words,
                                    const support::environment& variables = {}) {
  words.insert(words.begin(), support::program_folder() / "pi-conformance");
  return support::run(words, variables);
}

support::process_result with_fault(const std::string& fault, const std::string& test,
                                   const char* seconds = "60") {
  return conformance({support::program_folder() / "../lib/test/libbroken_plugin.so", "--filter",
                      test + "/*", "--timeout", seconds},
                     {{"FAULT", fault}});
}

TEST(Conformance, CatchesEachFault) {
  for (const auto& [fault, test] : std::map<std::string, std::string>{
           {"ignores waits", "Queue.AMarkerKeepsToItsWaits"},
           {"fills too little", "Memory.FillsWithPatternsOfAnySize"},
           {"drops an axis", "Kernel.RunsEachWorkItemOnce"},
           {"ends at the first release", "Queue.EachReferenceKeepsAnObjectAlive"},
           {"frees anything", "Memory.FreesOnlyTheStartOfALiveAllocation"},
           {"has no message", "Kernel.GarbageIsNoBinary"},
           {"lacks a promised entry", "Device.HasTheEntriesThatItsFeaturesNeed"}}) {
    const auto result = with_fault(fault, test);
    EXPECT_EQ(result.status, 1) << fault;
    EXPECT_THAT(result.out, HasSubstr("0 passed, 1 failed, 0 unsupported")) << fault;
    EXPECT_EQ(with_fault("none", test).status, 0) << test;
  }
}

TEST(Conformance, EndsIfThePluginHangs) {
  const auto result = with_fault("hangs", "Queue.FinishWaitsAndLeavesItIdle", "1");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("time limit"));
}

TEST(Conformance, FailsIfNothingCouldRun) {
  for (const auto& [result, cause] :
       {std::pair{with_fault("has no device", "*"), "no device"},
        {with_fault("lacks a required entry", "*"), "piQueueFinish"},
        {with_fault("none", "Absent"), "no test matches"},
        {conformance({"absent"}), "libpi_absent.so"},
        {conformance({support::program_folder() / "on-backend"}), "not a 64-bit"},
        {conformance({"native_cpu", "--junit", support::program_folder()}), "cannot write"},
        {conformance({}), "plugin is required"}}) {
    EXPECT_EQ(result.status, 2) << cause;
    EXPECT_THAT(result.err, HasSubstr(cause));
  }
}

TEST(Conformance, ReportsUnsupportedApartFromPassedAlsoAsJUnit) {
  const support::temporary_folder folder;
  const auto file = folder.path() / "a b" / "results.xml";
  const auto result =
      conformance({"Native_CPU", "--junit", file, "--filter", "Image.*:Device.Answers*"});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, HasSubstr("1 passed, 0 failed, 1 unsupported"));
  std::ifstream stream(file);
  EXPECT_THAT(std::string(std::istreambuf_iterator<char>(stream), {}),
              AllOf(HasSubstr(R"(<testsuites tests="2" failures="0")"), HasSubstr("<skipped"),
                    HasSubstr("unsupported: piMemImageCreate")));
}

} // namespace
