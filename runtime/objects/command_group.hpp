#pragma once

#include "objects/accessor_impl.hpp"
#include "objects/bundle_impl.hpp"
#include "objects/queue_impl.hpp"
#include "objects/stream_impl.hpp"

#include <sycl/ext/oneapi/experimental/graph/node.hpp>

#include <map>

namespace sycl::detail {

class executable_graph;
struct recorded_command;
using ext::oneapi::experimental::node_type;

/// In SYCL's order of dimensions, such as "16x4".
std::string describe_range(const std::size_t (&sizes)[3], int dimensions);

/// Gives the size of a work-group. Throws errc::nd_range, naming the kernel `what`, unless `shape`
/// is sound and within the device's limits.
std::size_t check_shape(const std::string& what, const launch_shape& shape,
                        const device_impl& device);

/// What a handler collects. It lives on the stack of `submit`, and holds a group of ordinary size
/// without the heap.
class command_group {
public:
  /// A copy from or to an accessor. On each side either the accessor or the memory is null.
  struct accessor_copy {
    const accessor_impl* source;
    const void* source_memory;
    const accessor_impl* destination;
    void* destination_memory;
  };
  /// The payload is the value.
  struct accessor_fill {
    const accessor_impl* destination;
  };
  struct host_update {};
  struct host_task {
    ref<host_callable> callable;
    bool takes_interop;
  };
  struct graph_launch {
    ref<executable_graph> graph;
  };
  using command =
      std::variant<device_work, accessor_copy, accessor_fill, host_update, host_task, graph_launch>;
  /// An accessor in the kernel's closure. The group's other members own it.
  struct captured_accessor {
    std::size_t offset;
    accessor_impl* accessor;
  };

  explicit command_group(queue_impl& queue) : queue_(queue) {}

  /// Calls the user's function with a handler.
  void record(callback<void, handler&> function);
  /// Not for a group that involves a graph.
  ref<event_impl> submit();

  device_impl& device() const { return queue_.lanes->device(); }
  void depend_on(const ref<event_impl>& event);
  /// Has no effect if it is required already.
  void require(accessor_impl& accessor);
  /// Copies `payload`. Throws errc::invalid if the group has a command.
  void set_command(node_type type, command next, std::span<const std::byte> payload = {});
  /// Keeps `object` until the command is done.
  void keep_alive(ref<counted> object) { kept_ = std::move(object); }
  /// The group's command is done only once the stream is printed.
  stream_impl& add_stream(std::size_t capacity) {
    return *streams_.emplace_back(new stream_impl(*queue_.lanes, capacity));
  }

  // The members for kernels, which launcher.cpp defines.
  std::size_t reserve_local_memory(std::size_t size, std::size_t alignment);
  /// A group has a bundle or constants of its own. Both throw errc::invalid if it has the other.
  void use_bundle(bundle_impl& bundle);
  constant_values& own_constants();
  void note_slot(const void* slot, bool is_local) {
    copied_slots_.reserve(usual_accessors);
    copied_slots_.push_back({slot, is_local});
  }
  void set_kernel(kernel_record& record, const launch_shape& shape,
                  std::span<const std::byte> closure, bool user_has_groups);

  // The members for native kernels, which native_launch.cpp defines.
  /// With an accessor, which is required, its address takes the place of `bytes`.
  void set_argument(int index, std::span<const std::byte> bytes, pi_argument_kind kind,
                    accessor_impl* accessor = nullptr);
  void set_native_kernel(const kernel& object, const launch_shape& shape);

  // The members for graphs, of which graph/recorded_command.cpp defines the longer.
  /// Whether it submits a graph, or depends on a recorded event.
  bool involves_graph() const { return involves_graph_; }
  /// The recorded events that it depends on, and the others unless they are known to be done.
  std::span<const ref<event_impl>> dependencies() const { return events_; }
  /// Whether it depends on an event of a queue that did not record it, done or not.
  bool follows_submitted_command() const { return follows_submitted_command_; }
  void set_graph(executable_graph& graph);
  /// Null unless the command is a graph. Throws if it is, and the group has accessors.
  executable_graph* launched_graph() const;
  /// Checks the group as `submit` does, and keeps it for later. This uses the group up.
  ref<recorded_command> freeze();
  // These are for a new group, and use it up.
  ref<event_impl> replay(recorded_command& frozen, event_span dependencies);
  /// `frozen` is a kernel whose closure does not depend on its shape.
  ref<recorded_command> freeze_as(recorded_command& frozen, const launch_shape& shape);

private:
  static constexpr std::size_t usual_accessors = 8;

  struct native_argument {
    std::vector<std::byte> bytes;
    pi_argument_kind kind;
    ref<accessor_impl> accessor;
  };
  struct copied_slot {
    const void* address;
    bool is_local;
  };

  /// Submits a command that is complete.
  ref<event_impl> dispatch();
  /// Its place in `accessors_`, or the size of that.
  std::size_t index_of(const accessor_impl& accessor) const {
    return std::ranges::find(accessors_, &accessor, &ref<accessor_impl>::get) - accessors_.begin();
  }
  bool is_required(const accessor_impl& accessor) const {
    return index_of(accessor) < accessors_.size();
  }
  ref<event_impl> submit_with_buffers();
  void require_around_ranges();
  memory_id choose_memory(const accessor_impl& accessor) const;
  /// The accessor's first byte in the memory that was chosen for it.
  std::byte* address_of(const accessor_impl& accessor) const;
  /// Checks and fills in what may have come after the kernel in the user's function.
  void complete_kernel();
  /// Leaves a group without a kernel if the kernel's range is empty, and returns whether it is.
  bool drop_empty_kernel();
  void thaw(recorded_command& frozen);
  const compiled_kernel& find_compiled_kernel() const;
  ref<event_impl> execute_and_print(event_span dependencies);
  /// `buffers` must outlive the submission.
  void prepare_for_tuning(kernel_launch& kernel, std::pmr::vector<buffer_extent>& buffers);
  ref<event_impl> execute(event_span dependencies);
  device_work accessor_work() const;

  queue_impl& queue_;
  alignas(std::max_align_t) std::byte space_[2048];
  std::pmr::monotonic_buffer_resource arena_{space_, sizeof space_};

  command command_;
  node_type type_ = node_type::empty;
  bool has_command_ = false;
  bool involves_graph_ = false;
  bool follows_submitted_command_ = false;
  std::span<std::byte> payload_; ///< In the arena.
  std::pmr::vector<ref<event_impl>> events_{&arena_};
  std::pmr::vector<ref<accessor_impl>> accessors_{&arena_};
  /// One for each of `accessors_`.
  std::pmr::vector<buffer_requirement> requirements_{&arena_};
  ref<counted> kept_;
  std::pmr::vector<ref<stream_impl>> streams_{&arena_};

  kernel_record* kernel_ = nullptr;
  launch_shape shape_;
  ref<bundle_impl> bundle_;
  constant_values constants_;
  std::size_t local_memory_ = 0;
  std::pmr::vector<copied_slot> copied_slots_{&arena_};
  std::pmr::vector<captured_accessor> captured_{&arena_};
  /// Those of `captured_` that were not required by then.
  std::pmr::vector<ref<accessor_impl>> unrequired_{&arena_};
  std::pmr::map<int, native_argument> arguments_{&arena_};
};

} // namespace sycl::detail
