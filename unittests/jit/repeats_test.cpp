// Which loops end after one iteration. A missed one gives right but slow code.
#include "parse.hpp"

#include <cpu/Stages.h>

#include <gtest/gtest.h>

namespace {

/// Whether a loop of `%n` iterations over `body`, which may use `%i`, `%p` and `%q`, runs once.
bool runs_once(const std::string& body) {
  llvm::LLVMContext context;
  const auto module = parse(R"(
    define void @f(ptr %p, ptr %q, i32 %n) {
    entry:
      br label %loop
    loop:
      %i = phi i32 [0, %entry], [%next, %loop]
      )" + body + R"(
      %next = add i32 %i, 1
      %done = icmp eq i32 %next, %n
      br i1 %done, label %exit, label %loop
    exit:
      ret void
    })",
                            context);
  llvm::Function& function = *module->getFunction("f");
  pisycl::jit::cpu::collapseRepeats(function);
  const auto* branch = function.getEntryBlock().getSingleSuccessor()->getTerminator();
  return llvm::isa<llvm::Constant>(branch->getOperand(0));
}

TEST(Repeats, ACopyBetweenFixedPlacesRunsOnce) {
  EXPECT_TRUE(runs_once("%x = load i32, ptr %p, align 4\nstore i32 %x, ptr %q, align 4"));
}

TEST(Repeats, ACopyThatMayOverlapItsSourceOrIsVolatileOrMovesRepeats) {
  EXPECT_FALSE(runs_once("%x = load i32, ptr %p, align 4\nstore i32 %x, ptr %q, align 1"));
  EXPECT_FALSE(runs_once("%x = load volatile i32, ptr %p, align 4\nstore i32 %x, ptr %q, align 4"));
  EXPECT_FALSE(runs_once("%at = getelementptr i32, ptr %p, i32 %i\n"
                         "%x = load i32, ptr %at, align 4\nstore i32 %x, ptr %q, align 4"));
}

} // namespace
