// What the vectorizer proves. A missed proof gives right but slow code, which no other test sees.
#include "parse.hpp"

#include <cpu/Shapes.h>

#include <gtest/gtest.h>
#include <llvm/IR/ValueSymbolTable.h>

using namespace pisycl::jit::cpu;

namespace {

constexpr Shape uniform{Shape::Exact, 0};
constexpr Shape varying{};
constexpr Shape exact(int64_t stride) { return {Shape::Exact, stride}; }
constexpr Shape guarded(int64_t stride) { return {Shape::Guarded, stride}; }

/// A function of the lane's id `%i`, and of the uniform `%n` and `%p`, on 16 lanes.
class analysis {
public:
  explicit analysis(const std::string& body)
      : module_(parse("define void @f(i64 %i, i64 %n, ptr %p) {\nentry:\n" + body + "\nret void\n}",
                      context_)),
        function_(*module_->getFunction("f")),
        shapes_(function_, *function_.getArg(0), exact(1),
                [](const llvm::Instruction& i, ShapeOf of) { return derive(i, of, 16).Result; }) {}

  Shape operator[](const char* name) const { return shapes_(find(name)); }
  bool masks(const char* name) const { return shapes_.regions().isMasked(block(name)); }
  bool shares_mask(const char* a, const char* b) const {
    return shapes_.regions().headOf(block(a)) == shapes_.regions().headOf(block(b));
  }

private:
  llvm::Value* find(const char* name) const {
    return function_.getValueSymbolTable()->lookup(name);
  }
  llvm::BasicBlock* block(const char* name) const {
    return llvm::cast<llvm::BasicBlock>(find(name));
  }

  llvm::LLVMContext context_;
  std::unique_ptr<llvm::Module> module_;
  llvm::Function& function_;
  Shapes shapes_;
};

TEST(Shapes, AddressesKeepTheirStrideInBytes) {
  const analysis of(R"(
    %reversed = sub i64 %n, %i
    %forward = getelementptr float, ptr %p, i64 %i
    %backward = getelementptr double, ptr %p, i64 %reversed
    %shared = load i64, ptr %p
    %own = load float, ptr %forward
    %column = mul i64 %i, %n)");
  EXPECT_EQ(of["forward"], exact(4));
  EXPECT_EQ(of["backward"], exact(-8));
  EXPECT_EQ(of["shared"], uniform);
  EXPECT_EQ(of["own"], varying);
  EXPECT_EQ(of["column"], varying);
}

TEST(Shapes, WhatCanWrapInsideAVectorIsGuarded) {
  const analysis of(R"(
    %narrow = trunc i64 %i to i32
    %wide = sext i32 %narrow to i64
    %row = udiv i64 %i, %n
    %column = urem i64 %i, %n
    %inside = icmp ult i64 %i, %n
    %parity = and i64 %i, 1)");
  EXPECT_EQ(of["narrow"], exact(1));
  EXPECT_EQ(of["wide"], guarded(1));
  EXPECT_EQ(of["row"], guarded(0));
  EXPECT_EQ(of["column"], guarded(1));
  EXPECT_EQ(of["inside"], guarded(0));
  EXPECT_EQ(of["parity"], varying);
}

std::string loop_until(const char* bound) {
  return std::string(R"(
    br label %loop
  loop:
    %k = phi i64 [0, %before], [%next, %loop]
    %next = add i64 %k, 1
    %again = icmp ult i64 %next, )") +
         bound + R"(
    br i1 %again, label %loop, label %after
  after:
    %last = phi i64 [%k, %loop])";
}

TEST(Shapes, AUniformLoopUnderADivergentBranchKeepsItsControlFlow) {
  const analysis of(R"(
    %inside = icmp ult i64 %i, %n
    br i1 %inside, label %before, label %end
  before:)" + loop_until("%n") +
                    R"(
    br label %end
  end:
    %joined = phi i64 [0, %entry], [%last, %after])");
  EXPECT_TRUE(of.masks("loop"));
  EXPECT_TRUE(of.shares_mask("before", "after"));
  EXPECT_FALSE(of.masks("end"));
  EXPECT_EQ(of["last"], uniform);
  EXPECT_EQ(of["joined"], varying);
}

TEST(Shapes, ACounterVariesOnceLanesLeaveItsLoopApart) {
  const analysis of("br label %before\nbefore:" + loop_until("%i"));
  EXPECT_TRUE(of.masks("loop"));
  EXPECT_FALSE(of.masks("after"));
  EXPECT_EQ(of["k"], uniform);
  EXPECT_EQ(of["last"], varying);
}

} // namespace
