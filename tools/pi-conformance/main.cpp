#include "subject.hpp"

#include <CLI/CLI.hpp>
#include <gtest/gtest.h>

#include <csignal>
#include <fstream>
#include <iostream>
#include <unistd.h>

namespace {

/// Ends the run if a test hangs. The last line of the output names it.
class watchdog : public testing::EmptyTestEventListener {
public:
  explicit watchdog(unsigned seconds) : seconds_(seconds) {
    std::signal(SIGALRM, [](int) {
      constexpr std::string_view message = "pi-conformance: the time limit has passed\n";
      [[maybe_unused]] const auto written = write(STDERR_FILENO, message.data(), message.size());
      _exit(1);
    });
    alarm(seconds_);
  }
  void OnTestStart(const testing::TestInfo&) override { alarm(seconds_); }

private:
  unsigned seconds_;
};

struct teardown : testing::Environment {
  void TearDown() override { EXPECT_EQ(conformance::pi.piTearDown(nullptr), PI_SUCCESS); }
};

/// GoogleTest would abort at the end of the run. This also clears the results of an earlier one.
void require_writable(const std::filesystem::path& file) {
  std::filesystem::create_directories(std::filesystem::absolute(file).parent_path());
  if (!std::ofstream(file))
    throw std::system_error(errno, std::generic_category(), "cannot write " + file.string());
}

int run(int argc, char** argv) {
  std::string plugin, junit, filter = "*";
  unsigned seconds = 120;
  CLI::App app("Checks that a PI plugin keeps the contract of pi/entry_points.def.");
  app.add_option("plugin", plugin, "A backend's name, such as cuda, or a plugin's path")
      ->required();
  app.add_option("--junit", junit, "Write the results to this file as JUnit XML");
  app.add_option("--filter", filter, "Run only the tests that match, as in '*Memory*'");
  app.add_option("--timeout", seconds, "The seconds that one test may take, or 0 for no limit")
      ->capture_default_str();
  app.footer("Exits with 1 if a test fails, and with 2 if none could run.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }

  if (!junit.empty()) require_writable(junit);
  testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  tests.listeners().Append(new watchdog(seconds));
  // This comes first, because GoogleTest makes the tests for each device as it starts.
  conformance::load_plugin(plugin);
  GTEST_FLAG_SET(filter, filter);
  if (!junit.empty()) GTEST_FLAG_SET(output, "xml:" + junit);
  testing::InitGoogleTest();
  testing::AddGlobalTestEnvironment(new teardown);
  const int status = RUN_ALL_TESTS();
  std::cout << tests.successful_test_count() << " passed, " << tests.failed_test_count()
            << " failed, " << tests.skipped_test_count() << " unsupported\n";
  if (tests.test_to_run_count() == 0) throw std::runtime_error("no test matches '" + filter + "'");
  return status;
}

} // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception& failure) {
    std::cerr << "pi-conformance: " << failure.what() << '\n';
    return 2;
  }
}
