// The nodes and edges that a graph gets, and what it refuses.
#include "common.hpp"

#include <filesystem>
#include <fstream>
#include <sstream>
#include <unistd.h>

namespace graph_test {
namespace {

static_assert(SYCL_EXT_ONEAPI_GRAPH == 1);

TEST(GraphNodes, HaveTheTypesOfTheirCommands) {
  sycl::queue queue;
  EXPECT_TRUE(queue.get_device().has(sycl::aspect::ext_oneapi_graph));
  EXPECT_TRUE(queue.get_device().has(sycl::aspect::ext_oneapi_limited_graph));
  const shared_array<int> array(queue, 2);
  int* const data = array.data();
  command_graph graph(queue);
  EXPECT_TRUE(graph.empty());
  const auto child = graph.finalize();
  graph.add();
  graph.add(add_to(data, 0, 1));
  graph.add([&](sycl::handler& cgh) { cgh.copy(data, data + 1, 1); });
  graph.add([&](sycl::handler& cgh) { cgh.memset(data, 0, 4); });
  graph.add([&](sycl::handler& cgh) { cgh.fill(data, 'a', 4); });
  graph.add([&](sycl::handler& cgh) { cgh.prefetch(data, 4); });
  graph.add([&](sycl::handler& cgh) { cgh.mem_advise(data, 4, 0); });
  graph.add([&](sycl::handler& cgh) { cgh.host_task([] {}); });
  graph.add([&](sycl::handler& cgh) { cgh.ext_oneapi_graph(child); });

  std::vector<node_type> types;
  for (const node& each : graph.get_nodes()) types.push_back(each.get_type());
  using enum node_type;
  EXPECT_THAT(types, ElementsAre(empty, kernel, memcpy, memset, memfill, prefetch, memadvise,
                                 host_task, subgraph));
}

TEST(GraphEdges, ComeFromPropertiesAndMakeEdge) {
  command_graph graph{sycl::device()};
  const node a = graph.add(), b = graph.add(), c = graph.add({depends_on(a, a)});
  const node d = graph.add({depends_on(a), depends_on(b)});
  const node e = graph.add({property::node::depends_on_all_leaves()});
  graph.make_edge(b, a);
  graph.make_edge(b, a);
  EXPECT_THAT(graph.get_root_nodes(), ElementsAre(b));
  EXPECT_THAT(b.get_successors(), UnorderedElementsAre(a, d));
  EXPECT_THAT(c.get_predecessors(), ElementsAre(a));
  EXPECT_THAT(d.get_predecessors(), ElementsAre(a, b));
  EXPECT_THAT(e.get_predecessors(), ElementsAre(c, d));
}

TEST(GraphEdges, LeaveReadersOfOneBufferIndependent) {
  sycl::buffer<int> buffer(4);
  const auto use = [&](auto mode) {
    return [&buffer, mode](sycl::handler& cgh) { const sycl::accessor values(buffer, cgh, mode); };
  };
  command_graph strict{sycl::device()};
  EXPECT_TRUE(throws(errc::invalid, "assume_buffer", [&] { strict.add(use(sycl::read_only)); }));
  EXPECT_TRUE(strict.empty());

  command_graph graph(sycl::device(), with_buffers);
  const node fill = graph.add(use(sycl::write_only));
  const node left = graph.add(use(sycl::read_only)), right = graph.add(use(sycl::read_only));
  const node refill = graph.add(use(sycl::write_only));
  EXPECT_THAT(right.get_predecessors(), ElementsAre(fill));
  EXPECT_THAT(refill.get_predecessors(), ElementsAre(fill, left, right));
}

TEST(GraphEdges, CannotFormACycleOrLeaveTheGraph) {
  command_graph graph{sycl::device()}, other{sycl::device()};
  const node a = graph.add(), b = graph.add({depends_on(a)}), c = graph.add(), far = other.add();
  graph.make_edge(c, a);
  EXPECT_TRUE(throws(errc::invalid, "cycle", [&] { graph.make_edge(b, c); }));
  EXPECT_TRUE(throws(errc::invalid, "itself", [&] { graph.make_edge(a, a); }));
  EXPECT_TRUE(throws(errc::invalid, "another graph", [&] { graph.make_edge(a, far); }));
  EXPECT_TRUE(throws(errc::invalid, "another graph", [&] { graph.add({depends_on(far)}); }));
  EXPECT_THAT(graph.get_root_nodes(), ElementsAre(c));
  EXPECT_LT(graph.get_id(), other.get_id());
}

TEST(GraphEdges, ThatFormAnUncheckedCycleAreFoundByFinalize) {
  command_graph graph(sycl::device(), {property::graph::no_cycle_check()});
  const node a = graph.add(), b = graph.add({depends_on(a)});
  graph.make_edge(b, a);
  EXPECT_TRUE(throws(errc::invalid, "cycle", [&] { graph.finalize(); }));
}

TEST(GraphEdges, OfAHugeChainMayComeInAnyOrder) {
  constexpr std::size_t count = 100'000;
  for (const std::size_t stride : {std::size_t{1}, count - 2, std::size_t{7919}}) {
    command_graph graph{sycl::device()};
    for (std::size_t i = 0; i < count; ++i) graph.add();
    const auto nodes = graph.get_nodes();
    for (std::size_t i = 0; i < count - 1; ++i) {
      const std::size_t at = i * stride % (count - 1);
      graph.make_edge(nodes[at + 1], nodes[at]);
    }
    EXPECT_THAT(graph.get_root_nodes(), ElementsAre(nodes.back()));
    EXPECT_TRUE(throws(errc::invalid, "cycle", [&] { graph.make_edge(nodes[0], nodes.back()); }));
  }
}

TEST(Recording, ChainsTheCommandsOfAnInOrderQueueOnly) {
  sycl::queue ordered(in_order), unordered;
  command_graph graph(ordered);
  const auto record = [](sycl::queue& queue) {
    return node::get_node_from_event(queue.submit([](sycl::handler&) {}));
  };
  graph.begin_recording({ordered, unordered});
  EXPECT_EQ(unordered.ext_oneapi_get_graph(), graph);
  const node a = record(ordered), b = record(unordered), c = record(unordered);
  graph.end_recording();
  graph.begin_recording(ordered);
  EXPECT_THAT(record(ordered).get_predecessors(), ElementsAre(a));
  EXPECT_THAT(graph.get_root_nodes(), ElementsAre(a, b, c));
}

TEST(Recording, SpreadsToAQueueThatDependsOnIt) {
  sycl::queue first, second, foreign(sycl::context(first.get_device()), first.get_device());
  command_graph graph(first);
  graph.begin_recording(first);
  const sycl::event a = first.prefetch(nullptr, 0), b = second.prefetch(nullptr, 0, a);
  EXPECT_EQ(second.ext_oneapi_get_state(), queue_state::recording);
  EXPECT_THAT(node::get_node_from_event(b).get_predecessors(),
              ElementsAre(node::get_node_from_event(a)));
  EXPECT_TRUE(throws(errc::invalid, "another context", [&] { foreign.prefetch(nullptr, 0, a); }));
  graph.end_recording();
  EXPECT_EQ(second.ext_oneapi_get_state(), queue_state::executing);
  EXPECT_TRUE(throws(errc::invalid, "has ended", [&] { second.prefetch(nullptr, 0, a); }));
}

TEST(Recording, EndsWithTheLastCopyOfTheGraphOrTheQueue) {
  sycl::queue queue;
  std::optional graph{command_graph(queue)};
  graph->begin_recording(sycl::queue());
  const node kept = graph->add();
  graph->begin_recording(queue);
  graph = queue.ext_oneapi_get_graph();
  EXPECT_EQ(queue.ext_oneapi_get_state(), queue_state::recording);
  graph.reset();
  EXPECT_EQ(queue.ext_oneapi_get_state(), queue_state::executing);
  EXPECT_TRUE(throws(errc::invalid, "no graph", [&] { queue.ext_oneapi_get_graph(); }));
  EXPECT_EQ(kept.get_type(), node_type::empty);
}

TEST(Recording, RefusesWhatNeedsACommandToHaveRun) {
  sycl::queue queue;
  sycl::buffer<int> buffer(1), unused(1);
  const sycl::event earlier = queue.prefetch(nullptr, 0);
  earlier.wait();
  command_graph graph(queue, with_buffers);
  graph.begin_recording(queue);
  const sycl::event recorded = increment(queue, buffer);
  EXPECT_TRUE(throws(errc::invalid, "records", [&] { queue.wait(); }));
  EXPECT_TRUE(throws(errc::invalid, "waited for", [&] { recorded.wait(); }));
  EXPECT_TRUE(throws(errc::invalid, "status", [&] { is_complete(recorded); }));
  EXPECT_TRUE(throws(errc::invalid, "profiled", [&] {
    recorded.get_profiling_info<sycl::info::event_profiling::command_end>();
  }));
  EXPECT_TRUE(
      throws(errc::invalid, "only on events", [&] { queue.prefetch(nullptr, 0, earlier); }));
  EXPECT_TRUE(throws(errc::invalid, "no node", [&] { node::get_node_from_event(earlier); }));
  EXPECT_TRUE(throws(errc::invalid, "being recorded", [&] { content(buffer); }));
  EXPECT_NO_THROW(content(unused));
  EXPECT_NO_THROW(queue.prefetch(nullptr, 0, sycl::event()));
}

TEST(Recording, IsToOneGraphOfTheSameContext) {
  sycl::queue queue, idle, foreign(sycl::context(queue.get_device()), queue.get_device());
  command_graph graph(queue), other(queue);
  const node a = graph.add(), b = graph.add();
  graph.begin_recording(queue);
  EXPECT_TRUE(throws(errc::invalid, "already", [&] { other.begin_recording({idle, queue}); }));
  EXPECT_EQ(idle.ext_oneapi_get_state(), queue_state::executing);
  EXPECT_TRUE(throws(errc::invalid, "another graph", [&] { other.end_recording(queue); }));
  EXPECT_TRUE(throws(errc::invalid, "another context", [&] { graph.begin_recording(foreign); }));
  EXPECT_TRUE(throws(errc::invalid, "edited", [&] { graph.add(); }));
  EXPECT_TRUE(throws(errc::invalid, "edited", [&] { graph.make_edge(a, b); }));
  const sycl::event recorded = queue.prefetch(nullptr, 0);
  EXPECT_TRUE(throws(errc::invalid, "its graph",
                     [&] { other.add([&](sycl::handler& cgh) { cgh.depends_on(recorded); }); }));
  EXPECT_TRUE(throws(errc::invalid, "another context",
                     [&] { foreign.ext_oneapi_graph(other.finalize()); }));
}

TEST(Recording, IsOnTheDeviceOfTheGraph) {
  const sycl::device whole;
  constexpr auto equally = sycl::info::partition_property::partition_equally;
  if (std::ranges::count(whole.get_info<sycl::info::device::partition_properties>(), equally) == 0)
    GTEST_SKIP() << "the device cannot be split equally";
  const sycl::device part = whole.create_sub_devices<equally>(1).front();
  sycl::queue queue(sycl::context(whole), part);
  command_graph graph(queue.get_context(), whole);
  EXPECT_TRUE(throws(errc::invalid, "another device", [&] { graph.begin_recording(queue); }));
  EXPECT_TRUE(
      throws(errc::invalid, "another device", [&] { queue.ext_oneapi_graph(graph.finalize()); }));
  EXPECT_TRUE(throws(errc::invalid, "", [&] { command_graph(sycl::context(part), whole); }));
}

TEST(GraphNodes, AreCheckedAsTheyAreAdded) {
  command_graph graph{sycl::device()};
  EXPECT_TRUE(throws(errc::nd_range, "do not divide", [&] {
    graph.add([](sycl::handler& cgh) {
      cgh.parallel_for(sycl::nd_range<1>(5, 2), [](sycl::nd_item<1>) {});
    });
  }));
  EXPECT_TRUE(throws(errc::invalid, "stream", [&] {
    graph.add([](sycl::handler& cgh) { const sycl::stream out(64, 64, cgh); });
  }));
  EXPECT_TRUE(graph.empty());
}

template <char>
class named;

TEST(PrintGraph, WritesDotInWhichNamesAreText) {
  command_graph graph{sycl::device()};
  const node first = graph.add([](sycl::handler& cgh) {
#line 7 "a\"];b\\&.cpp"
    cgh.parallel_for<named<'a'>>(sycl::range(3, 2), [](sycl::item<2>) {});
  });
  graph.add({depends_on(first)});
  const std::string path = testing::TempDir() + "graph" + std::to_string(getpid()) + ".dot";
  graph.print_graph(path, true);
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  std::filesystem::remove(path);
  for (const char* part :
       {"digraph {", R"(a\"];b\\&amp;.cpp:7)", "range 3x2", "1: empty", "n0 -> n1;"})
    EXPECT_THAT(text.str(), testing::HasSubstr(part));
  EXPECT_TRUE(throws(errc::invalid, "no .dot", [&] { graph.print_graph(path + ".png"); }));
  EXPECT_TRUE(throws(errc::invalid, "written", [&] { graph.print_graph(path + "/in.dot"); }));
}

} // namespace
} // namespace graph_test
