#include "graph/recording.hpp"

#include "graph/executable_graph.hpp"
#include "scheduler/host_pool.hpp"
#include "support/error.hpp"

#include <unordered_set>

namespace sycl::detail::recording {
namespace {

/// The queues that record. Its lock guards changes of each `queue_impl::records_to`, and comes
/// before that of a graph. A graph in that member has a use, so it is alive.
struct recorder_set {
  std::mutex mutex;
  std::unordered_set<queue_impl*> queues;
  std::atomic<bool> is_empty = true;

  void attach(queue_impl& queue, graph_impl& graph) {
    if (!queues.insert(&queue).second) return;
    is_empty = false;
    ++graph.recorders;
    queue.records_to = &graph;
  }
  void detach(queue_impl& queue) {
    if (queues.erase(&queue) == 0) return;
    is_empty = queues.empty();
    --queue.records_to.exchange(nullptr)->recorders;
  }
  void detach_all(const graph_impl& graph) {
    for (auto next = queues.begin(); graph.recorders != 0 && next != queues.end();)
      if (queue_impl& queue = **next++; queue.records_to == &graph) detach(queue);
  }
};

recorder_set& recorders() { return process_wide<recorder_set>(); }

class graph_use final : public counted {
public:
  /// Needs the lock.
  explicit graph_use(graph_impl& graph) : graph_(&graph) { ++graph.uses_by_program; }
  ~graph_use() override {
    const std::lock_guard lock(recorders().mutex);
    if (--graph_->uses_by_program == 0) recorders().detach_all(*graph_);
  }

private:
  const ref<graph_impl> graph_;
};

void check_suits(const graph_impl& graph, const queue_impl& queue) {
  check_same_place(*graph.model_queue->lanes, *queue.lanes, "the queue");
}

/// The graph that `group` goes to, if any. A queue starts to record when a group depends on an
/// event of a recording in progress.
ref<graph_impl> destination_of(queue_impl& queue, const command_group& group) {
  const auto events = group.dependencies();
  const auto recorded = std::ranges::find_if(events, &event_impl::is_recorded);
  if (recorded == events.end() && !queue.is_recording()) return nullptr;

  const std::lock_guard lock(recorders().mutex);
  if (recorded != events.end() && !queue.is_recording()) {
    graph_impl& graph = *(*recorded)->recorded_in;
    if (graph.recorders == 0) {
      throw_error(errc::invalid, "a command cannot depend on an event of a graph's node once the "
                                 "recording has ended; depend on the graph's submission");
    }
    check_suits(graph, queue);
    recorders().attach(queue, graph);
  }
  return queue.records_to.load();
}

} // namespace

ref<counted> use(graph_impl& graph) {
  const std::lock_guard lock(recorders().mutex);
  return new graph_use(graph);
}

std::pair<ref<graph_impl>, ref<counted>> use_graph_of(const queue_impl& queue) {
  const std::lock_guard lock(recorders().mutex);
  graph_impl* const graph = queue.records_to;
  return {graph, graph != nullptr ? new graph_use(*graph) : nullptr};
}

void begin(graph_impl& graph, std::span<const queue> queues) {
  const std::lock_guard lock(recorders().mutex);
  for (const queue& each : queues) {
    if (impl_of(each)->is_recording())
      throw_error(errc::invalid, "the queue already records to a graph");
    check_suits(graph, *impl_of(each));
  }
  for (const queue& each : queues) recorders().attach(*impl_of(each), graph);
}

void end(graph_impl& graph, std::span<const queue> queues) {
  const std::lock_guard lock(recorders().mutex);
  for (const queue& each : queues) {
    if (impl_of(each)->is_recording() && impl_of(each)->records_to != &graph)
      throw_error(errc::invalid, "the queue records to another graph");
  }
  for (const queue& each : queues) recorders().detach(*impl_of(each));
}

void end_all(graph_impl& graph) {
  const std::lock_guard lock(recorders().mutex);
  recorders().detach_all(graph);
}

void leave(queue_impl& queue) {
  const std::lock_guard lock(recorders().mutex);
  recorders().detach(queue);
}

ref<event_impl> submit(queue_impl& queue, command_group& group) {
  const ref<graph_impl> graph = destination_of(queue, group);
  if (!graph) {
    executable_graph* const launched = group.launched_graph();
    return launched != nullptr ? launched->launch(queue, group.dependencies()) : group.submit();
  }
  const ref<command_choice> choice = new command_choice;
  choice->options.push_back(graph->capture(group));
  ref<event_impl> event = new event_impl(queue.lanes.get());
  event->set_stage(event_impl::stage::done);
  event->recorded_as = graph->add(choice, {.recorder = &queue});
  event->recorded_in = graph;
  return event;
}

void check_host_access(const buffer_storage& storage) {
  if (recorders().is_empty) return;
  const std::lock_guard lock(recorders().mutex);
  for (const queue_impl* queue : recorders().queues) {
    if (!queue->records_to.load()->uses(storage)) continue;
    throw_error(errc::invalid, "a host accessor cannot use a buffer of a graph that is being "
                               "recorded; end the recording first, or record a host task");
  }
}

} // namespace sycl::detail::recording
