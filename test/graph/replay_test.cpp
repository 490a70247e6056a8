// What the submissions of a graph do, before and after updates.
#include "common.hpp"

#include <thread>

namespace graph_test {
namespace {

/// The parameter is whether the queue is in order.
class Replay : public testing::TestWithParam<bool> {
protected:
  sycl::queue queue{GetParam() ? in_order : sycl::property_list()};
  shared_array<int> array{queue, 4};
  int* const data = array.data();
  command_graph<> graph{queue, with_buffers};
};
INSTANTIATE_TEST_SUITE_P(Queues, Replay, testing::Bool());

TEST_P(Replay, FollowsEdgesAndCallsNoCommandGroupAgain) {
  int calls = 0;
  const node last = graph.add(append(data, 3));
  const node first = graph.add([&](sycl::handler& cgh) {
    ++calls;
    append(data, 1)(cgh);
  });
  const node host = graph.add(
      [&](sycl::handler& cgh) { cgh.host_task([data = data] { *data = *data * 10 + 2; }); },
      {depends_on(graph.add({depends_on(first)}))});
  graph.make_edge(host, last);
  const auto ready = graph.finalize();
  graph.add(append(data, 9));
  const sycl::event replayed = queue.ext_oneapi_graph(ready, queue.submit(append(data, 7)));
  queue.ext_oneapi_graph(ready, {replayed}).wait();
  EXPECT_EQ(*data, 7'123'123);
  EXPECT_EQ(calls, 1);
}

TEST_P(Replay, RunsCopiesFillsAndReductionsThatRecordingDidNot) {
  graph.begin_recording(queue);
  sycl::event last = queue.fill(data, 5, 2);
  last = queue.memset(data + 1, 0, sizeof(int), last);
  last = queue.parallel_for(sycl::range(1000), last, sycl::reduction(data, std::plus<>()),
                            [](sycl::item<1>, auto& sum) { sum += 2; });
  last =
      queue.parallel_for(sycl::nd_range<1>(64, 8), last, sycl::reduction(data + 2, std::plus<>()),
                         [](sycl::nd_item<1>, auto& sum) { sum += 1; });
  queue.copy(data, data + 3, 1, last);
  graph.end_recording(queue);
  EXPECT_THAT(array.values(), Each(0));
  const auto ready = graph.finalize();
  for (int i = 0; i < 3; ++i) queue.ext_oneapi_graph(ready);
  EXPECT_THAT(array.values(), ElementsAre(2005, 0, 192, 2005));
}

TEST_P(Replay, MovesBuffersAndKeepsTheirOrderWithOtherCommands) {
  sycl::buffer<int> buffer(4);
  const std::shared_ptr<int> copied(new int[4], std::default_delete<int[]>());
  graph.begin_recording(queue);
  increment(queue, buffer);
  queue.submit([&](sycl::handler& cgh) {
    const sycl::accessor values(buffer, cgh, sycl::read_write_host_task);
    cgh.host_task([=] { values[0] *= 2; });
  });
  queue.submit([&](sycl::handler& cgh) {
    cgh.fill(sycl::accessor(buffer, cgh, sycl::range(1), sycl::id(3)), 7);
  });
  queue.submit([&](sycl::handler& cgh) {
    const sycl::accessor values(buffer, cgh);
    const sycl::local_accessor<int> tile(2, cgh);
    cgh.parallel_for(sycl::nd_range<1>(2, 2), [=](sycl::nd_item<1> item) {
      const std::size_t own = item.get_local_id(0);
      tile[own] = values[own];
      sycl::group_barrier(item.get_group());
      values[own] = tile[1 - own];
    });
  });
  queue.submit(
      [&](sycl::handler& cgh) { cgh.copy(sycl::accessor(buffer, cgh, sycl::read_only), copied); });
  graph.end_recording();
  const auto ready = graph.finalize();

  std::ranges::fill(sycl::host_accessor(buffer), 10);
  queue.ext_oneapi_graph(ready);
  EXPECT_THAT(content(buffer), ElementsAre(11, 22, 11, 7));
  increment(queue, buffer);
  queue.ext_oneapi_graph(ready).wait();
  EXPECT_THAT(ints(copied.get(), copied.get() + 4), ElementsAre(24, 26, 13, 7));
}

TEST_P(Replay, WaitsForItsDependenciesEvenIfEmpty) {
  gate closed(queue);
  const sycl::event done = queue.ext_oneapi_graph(graph.finalize(), closed.event);
  EXPECT_FALSE(is_complete(done));
  closed.open();
  done.wait();
  EXPECT_TRUE(is_complete(closed.event));
}

TEST_P(Replay, FollowsItsLastSubmissionOnAnyQueueAndOutlivesTheGraph) {
  graph.add(append(data, 1));
  sycl::queue other;
  gate closed(other);
  sycl::event second;
  {
    const auto ready = std::exchange(graph, command_graph(queue)).finalize();
    other.ext_oneapi_graph(ready, closed.event);
    second = queue.ext_oneapi_graph(ready);
  }
  EXPECT_FALSE(is_complete(second));
  closed.open();
  second.wait();
  EXPECT_EQ(*data, 11);
}

TEST_P(Replay, IsSerialAcrossThreads) {
  for (int i = 0; i < 4; ++i) graph.add(add_to(data, 4, 1));
  const auto ready = graph.finalize();
  std::vector<std::jthread> threads;
  for (sycl::queue own : {queue, queue, sycl::queue()}) {
    threads.emplace_back([own, &ready]() mutable {
      for (int i = 0; i < 100; ++i) own.ext_oneapi_graph(ready);
      own.wait();
    });
  }
  threads.clear();
  EXPECT_THAT(array.values(), Each(1200));
}

TEST_P(Replay, RunsSubGraphsInPlace) {
  command_graph inner(queue), middle(queue);
  inner.add(append(data, 2), {depends_on(inner.add(append(data, 1)))});
  const auto child = inner.finalize();
  middle.begin_recording(queue);
  queue.ext_oneapi_graph(child, queue.ext_oneapi_graph(child));
  middle.end_recording();
  const node last = graph.add(append(data, 3));
  graph.make_edge(graph.add([&](sycl::handler& cgh) { cgh.ext_oneapi_graph(middle.finalize()); }),
                  last);
  queue.ext_oneapi_graph(child, queue.ext_oneapi_graph(graph.finalize())).wait();
  EXPECT_EQ(*data, 1212312);
}

TEST_P(Replay, OfAHugeGraphCompletes) {
  constexpr int count = 100'000;
  for (int i = 0; i < count; ++i)
    graph.add(add_to(data, 1, 1), {property::node::depends_on_all_leaves()});
  queue.ext_oneapi_graph(graph.finalize()).wait();
  EXPECT_EQ(*data, count);
}

TEST_P(Replay, TakesNewRangesOnlyOnUpdate) {
  node flat = graph.add(add_to(data, 0, 1));
  node grouped = graph.add(
      [&](sycl::handler& cgh) {
        cgh.parallel_for(sycl::nd_range<1>(1, 1), [data = data](sycl::nd_item<1> item) {
          data[item.get_global_id(0)] += 100 * int(item.get_local_range(0));
        });
      },
      {depends_on(flat)});
  auto ready = graph.finalize(updatable);
  flat.update_range(sycl::range(3));
  grouped.update_nd_range(sycl::nd_range<1>(4, 2));
  queue.ext_oneapi_graph(ready);
  ready.update({flat, grouped});
  queue.ext_oneapi_graph(ready);
  EXPECT_THAT(array.values(), ElementsAre(301, 201, 201, 200));

  EXPECT_TRUE(throws(errc::nd_range, "divide", [&] { grouped.update_range(sycl::range(3)); }));
  EXPECT_TRUE(throws(errc::invalid, "dimensional", [&] { flat.update_range(sycl::range(1, 1)); }));
  node late = graph.add();
  EXPECT_TRUE(throws(errc::invalid, "only a kernel", [&] { late.update_range(sycl::range(1)); }));
  EXPECT_TRUE(throws(errc::invalid, "not part", [&] { ready.update(late); }));
  EXPECT_TRUE(throws(errc::invalid, "updatable", [&] { graph.finalize().update(flat); }));
  node reduction = graph.add([&](sycl::handler& cgh) {
    cgh.parallel_for(4, sycl::reduction(data, std::plus<>()), [](sycl::item<1>, auto&) {});
  });
  EXPECT_TRUE(throws(errc::feature_not_supported, "fixed",
                     [&] { reduction.update_range(sycl::range(8)); }));
}

constexpr sycl::specialization_id<int> amount(1);

TEST_P(Replay, KeepsConstantsAndAccessorsThroughANewRange) {
  sycl::buffer<int> buffer(3);
  std::ranges::fill(sycl::host_accessor(buffer), 0);
  node resized = graph.add([&](sycl::handler& cgh) {
    const sycl::accessor values(buffer, cgh);
    cgh.set_specialization_constant<amount>(5);
    cgh.parallel_for(0, [=](sycl::item<1> item, sycl::kernel_handler constants) {
      values[item] += constants.get_specialization_constant<amount>();
    });
  });
  queue.ext_oneapi_graph(graph.finalize());
  resized.update_range(sycl::range(2));
  queue.ext_oneapi_graph(graph.finalize());
  EXPECT_THAT(content(buffer), ElementsAre(5, 5, 0));
  EXPECT_TRUE(throws(errc::feature_not_supported, "accessors", [&] {
    queue.submit([&](sycl::handler& cgh) {
      const sycl::accessor values(buffer, cgh);
      cgh.ext_oneapi_graph(graph.finalize());
    });
  }));
}

TEST_P(Replay, RunsAHierarchicalKernelOverItsFixedRange) {
  node fixed = graph.add([&](sycl::handler& cgh) {
    cgh.parallel_for_work_group(sycl::range(2), sycl::range(2),
                                [data = data](sycl::group<1> group) {
                                  group.parallel_for_work_item(
                                      [&](sycl::h_item<1> item) { ++data[item.get_global_id(0)]; });
                                });
  });
  EXPECT_TRUE(
      throws(errc::feature_not_supported, "fixed", [&] { fixed.update_range(sycl::range(1)); }));
  queue.ext_oneapi_graph(graph.finalize());
  EXPECT_THAT(array.values(), Each(1));
}

TEST_P(Replay, TakesAllCommandsOfAGraphOfTheSameStructure) {
  graph.add(append(data, 2), {depends_on(graph.add(append(data, 1)))});
  command_graph same(queue), unlinked(queue);
  same.add(append(data + 1, 4), {depends_on(same.add(append(data + 1, 3)))});
  unlinked.add(append(data, 5));
  unlinked.add(append(data, 6));
  auto ready = graph.finalize(updatable);
  gate closed(queue);
  queue.ext_oneapi_graph(ready, closed.event);
  ready.update(same);
  EXPECT_TRUE(throws(errc::invalid, "same edges", [&] { ready.update(unlinked); }));
  queue.ext_oneapi_graph(ready);
  closed.open();
  EXPECT_THAT(array.values(), ElementsAre(12, 34, 0, 0));
}

TEST_P(Replay, RunsTheActiveFunctionOfADynamicGroup) {
  dynamic_command_group group(graph, {append(data, 1), add_to(data, 2, 5)});
  const node chosen = graph.add(group);
  auto ready = graph.finalize(updatable);
  group.set_active_index(1);
  queue.ext_oneapi_graph(ready);
  ready.update(chosen);
  queue.ext_oneapi_graph(ready);
  EXPECT_THAT(array.values(), ElementsAre(6, 5, 0, 0));

  EXPECT_TRUE(throws(errc::invalid, "index 2", [&] { group.set_active_index(2); }));
  EXPECT_EQ(group.get_active_index(), 1U);
  EXPECT_TRUE(throws(errc::invalid, "another graph", [&] { command_graph(queue).add(group); }));
  EXPECT_TRUE(throws(errc::invalid, "needs a", [&] { dynamic_command_group(graph, {}); }));
  const auto on_host = [](sycl::handler& cgh) { cgh.host_task([] {}); };
  EXPECT_TRUE(throws(errc::invalid, "only kernels",
                     [&] { dynamic_command_group(graph, {append(data, 1), on_host}); }));
  graph.begin_recording(queue);
  const sycl::event recorded = queue.submit(on_host);
  graph.end_recording();
  const dynamic_command_group uneven(graph, {on_host, [&](sycl::handler& cgh) {
                                               cgh.depends_on(recorded);
                                               on_host(cgh);
                                             }});
  EXPECT_TRUE(throws(errc::invalid, "same nodes", [&] { graph.add(uneven); }));
}

TEST(SubGraphs, CannotMultiplyWithoutBound) {
  const sycl::queue queue;
  command_graph graph(queue);
  graph.add([](sycl::handler& cgh) { cgh.host_task([] {}); });
  const auto multiply = [&] {
    const auto child = std::exchange(graph, command_graph(queue)).finalize();
    for (int i = 0; i < 300; ++i)
      graph.add([&](sycl::handler& cgh) { cgh.ext_oneapi_graph(child); });
  };
  for (int level = 0; level < 3; ++level) multiply();
  EXPECT_TRUE(throws(errc::memory_allocation, "limit", multiply));
}

TEST(GraphProfiling, SpansAllNodesAndNeedsTheProperty) {
  if (!sycl::device().has(sycl::aspect::queue_profiling)) GTEST_SKIP();
  namespace profiling = sycl::info::event_profiling;
  sycl::queue queue({sycl::property::queue::enable_profiling(), sycl::property::queue::in_order()});
  const shared_array<int> number(queue, 1);
  command_graph graph(queue);
  graph.add(append(number.data(), 0));
  graph.add(
      [](sycl::handler& cgh) {
        cgh.host_task([] { std::this_thread::sleep_for(std::chrono::milliseconds(20)); });
      },
      {property::node::depends_on_all_leaves()});
  graph.add(append(number.data(), 0), {property::node::depends_on_all_leaves()});

  const sycl::event timed =
      queue.ext_oneapi_graph(graph.finalize({property::graph::enable_profiling()}));
  const std::uint64_t start = timed.get_profiling_info<profiling::command_start>();
  EXPECT_LE(timed.get_profiling_info<profiling::command_submit>(), start);
  EXPECT_GE(timed.get_profiling_info<profiling::command_end>(), start + 15'000'000);
  EXPECT_TRUE(throws(errc::invalid, "not finalized", [&] {
    queue.ext_oneapi_graph(graph.finalize()).get_profiling_info<profiling::command_end>();
  }));
  queue.wait();
  // This reuses the event of the graph.
  EXPECT_GT(queue.submit(append(number.data(), 0)).get_profiling_info<profiling::command_start>(),
            start);
}

} // namespace
} // namespace graph_test
