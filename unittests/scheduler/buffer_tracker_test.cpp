#include "graph.hpp"

#include <gtest/gtest.h>

namespace scheduler_test {
namespace {

using transfers = std::vector<transfer>;
using memories = std::vector<memory_id>;

struct Scheduler : testing::Test {
  graph g;
  graph::buffer a{g, 100};
  graph::buffer b{g, 100, std::nullopt};
};

TEST_F(Scheduler, ReadersOfOneBufferRunConcurrently) {
  g.submit("fill", write(a));
  g.submit("left", read(a));
  g.submit("right", read(a));
  g.submit("refill", write(a));
  EXPECT_TRUE(g["fill"].precedes(g["left"], g["right"]));
  EXPECT_TRUE(g["left"].is_concurrent_with(g["right"]));
  EXPECT_TRUE(g["left"].precedes(g["refill"]));
  EXPECT_TRUE(g["right"].precedes(g["refill"]));
}

TEST_F(Scheduler, DifferentBuffersAreIndependent) {
  g.submit("first", write(a));
  g.submit("second", write(b));
  g.submit("both", read(a), read(b));
  EXPECT_TRUE(g["first"].is_concurrent_with(g["second"]));
  EXPECT_TRUE(g["copy 1"].is_concurrent_with(g["second"]));
  EXPECT_EQ(g["both"].dependency_count(), 2U);
}

TEST_F(Scheduler, SubBuffersConflictOnlyWhereTheyOverlap) {
  g.submit("low", write(b).sub_buffer({0, 50}));
  g.submit("high", write(b).sub_buffer({50, 100}));
  g.submit("inside low", read(b).sub_buffer({10, 20}));
  g.submit("across", read(b).sub_buffer({40, 60}));
  EXPECT_TRUE(g["low"].is_concurrent_with(g["high"]));
  EXPECT_TRUE(g["low"].precedes(g["inside low"], g["across"]));
  EXPECT_TRUE(g["high"].precedes(g["across"]));
  EXPECT_TRUE(g["high"].is_concurrent_with(g["inside low"]));
}

TEST_F(Scheduler, ARangedAccessOrdersTheWholeBufferButMovesOnlyItsRange) {
  g.submit("low", write(a).ranged({0, 10}));
  g.submit("high", read(a).ranged({90, 100}));
  EXPECT_TRUE(g["low"].precedes(g["high"]));
  EXPECT_EQ(a.copies, (transfers{{host, gpu, {0, 10}}, {host, gpu, {90, 100}}}));
}

TEST_F(Scheduler, DataIsCopiedOnceAndEveryReaderWaitsForIt) {
  g.submit("first", read(a));
  g.submit("second", read(a));
  g.submit("on the host", read(a).on(host));
  EXPECT_EQ(a.allocations, memories{gpu});
  EXPECT_EQ(a.copies, (transfers{{host, gpu, a.whole}}));
  EXPECT_TRUE(g["copy 1"].precedes(g["first"], g["second"]));
  EXPECT_TRUE(g["copy 1"].is_concurrent_with(g["on the host"]));
}

TEST_F(Scheduler, OnlyStaleRegionsMove) {
  g.submit("kernel", read(a));
  g.submit("patch", write(a).ranged({20, 30}).on(host));
  g.submit("again", read(a));
  EXPECT_EQ(a.copies, (transfers{{host, gpu, a.whole}, {host, gpu, {20, 30}}}));
  EXPECT_TRUE(g["kernel"].precedes(g["patch"], g["copy 2"]));
  EXPECT_TRUE(g["patch"].precedes(g["copy 2"]));
  EXPECT_TRUE(g["copy 2"].precedes(g["again"]));
}

TEST_F(Scheduler, NothingMovesForNoInitOrBeforeTheFirstWrite) {
  g.submit("kernel", write(a).no_init(), write(b));
  EXPECT_EQ(a.copies, transfers{});
  EXPECT_EQ(b.copies, transfers{});
  EXPECT_EQ(b.allocations, memories{gpu});
}

TEST_F(Scheduler, ARangedNoInitKeepsTheRest) {
  g.submit("middle", write(a).ranged({40, 60}).no_init());
  g.submit("all", read(a));
  EXPECT_EQ(a.copies, (transfers{{host, gpu, {0, 40}}, {host, gpu, {60, 100}}}));
}

TEST_F(Scheduler, ACommandThatReadsAndDiscardsOneBufferGetsItsData) {
  g.submit("kernel", write(a).no_init(), read(a));
  EXPECT_EQ(a.copies, (transfers{{host, gpu, a.whole}}));
}

TEST_F(Scheduler, DataGoesStraightWithinAContextAndThroughTheHostBetweenContexts) {
  g.submit("produce", write(b));
  g.submit("near", read(b).on(twin));
  g.submit("far", read(b).on(other));
  EXPECT_EQ(b.copies,
            (transfers{{gpu, twin, b.whole}, {gpu, host, b.whole}, {host, other, b.whole}}));
  EXPECT_EQ(b.allocations, (memories{gpu, twin, other, host}));
  EXPECT_TRUE(g["produce"].precedes(g["copy 1"], g["copy 2"]));
  EXPECT_TRUE(g["copy 2"].precedes(g["copy 3"], g["far"]));
  EXPECT_TRUE(g["near"].is_concurrent_with(g["far"]));
}

TEST_F(Scheduler, AFailedAllocationLosesNothing) {
  b.full_memory = gpu;
  g.submit("fill", write(b).on(host));
  EXPECT_THROW(g.submit("too large", write(a), write(b).no_init()), std::bad_alloc);
  g.submit("later", write(a).on(host), read(b).on(twin));
  EXPECT_EQ(a.copies, (transfers{{host, gpu, a.whole}}));
  EXPECT_EQ(b.copies, (transfers{{host, twin, b.whole}}));
  EXPECT_TRUE(g["copy 1"].precedes(g["later"]));
}

TEST_F(Scheduler, FinishedReadersAreDropped) {
  for (int i = 0; i < 1000; ++i) {
    g.submit("reader", read(b));
    g.finish();
  }
  g.submit("writer", write(b));
  EXPECT_LT(g["writer"].dependency_count(), 8U);
}

} // namespace
} // namespace scheduler_test
