#include <support/process.hpp>

#include <gtest/gtest.h>

namespace {

support::process_result end_by(const char* how) {
  return support::run({"timeout", "100", support::program_folder() / "runtime_exit_program", how});
}

TEST(Exit, PendingWorkFinishesAndStaticBuffersWriteBack) {
  for (const char* how : {"return", "destroyed-queue", "exit-in-task", "exit-in-task-on-buffer"}) {
    const auto result = end_by(how);
    EXPECT_EQ(result.status, 0) << how << ": " << result.err;
    EXPECT_EQ(result.out, "last task\nvalue 42\n") << how;
  }
}

TEST(Exit, PendingWorkFinishesBeforeAnyStaticObjectIsDestroyed) {
  EXPECT_EQ(end_by("copy-into-later-static").out, "last task\ncopied 7\nvalue 42\n");
}

TEST(Exit, DoesNotWaitForWhatALiveHostAccessorHoldsBack) {
  const auto result = end_by("exit-with-accessor");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(result.out, "last task\nvalue 42\n");
}

TEST(Exit, AForkedChildRunsHostTasks) {
  EXPECT_EQ(end_by("fork").out, "last task\nchild\nvalue 42\n");
}

TEST(Exit, AWaitThatTheThreadsOwnAccessorBlocksSaysSo) {
  const auto result = end_by("wait-under-accessor");
  EXPECT_NE(result.err.find("a host_accessor of its own"), std::string::npos) << result.err;
  EXPECT_EQ(result.out, "last task\nvalue 1\n");
}

TEST(Exit, TheDefaultHandlerReportsAndTerminates) {
  const auto result = end_by("unhandled-error");
  EXPECT_NE(result.status, 0);
  EXPECT_NE(result.err.find("no async_handler: oops"), std::string::npos) << result.err;
}

} // namespace
