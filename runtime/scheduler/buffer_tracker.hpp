// The generator of instructions. It decides what is allocated and copied, and what waits for what.
// It touches no device and takes no lock: it only describes instructions to a `Buffer`, which in
// the runtime executes them and in tests records them.
//
// A `Node` stands for an instruction. It is a comparable value, and false if default-constructed.
// A `Buffer` has these members:
//
//   buffer_tracker<Node>& tracker();
//   void allocate(memory_id);                 // Finishes before it returns.
//   bool can_copy(memory_id from, memory_id to);
//   memory_id staging_memory();               // One that can be copied to and from any other.
//   Node copy(memory_id from, memory_id to, region, const node_list<Node>& dependencies);
//   void drop_redundant(std::vector<Node>&);  // May drop what is done, or what precedes another.
#pragma once

#include "scheduler/region_map.hpp"

#include <algorithm>
#include <memory_resource>
#include <optional>
#include <span>
#include <vector>

namespace sycl::detail {

/// A place that can hold a copy of a buffer. Each buffer numbers its own from 0, and a lower
/// number is the preferred source of a copy.
enum class memory_id : std::size_t {};

template <class Node>
using node_list = std::pmr::vector<Node>;

/// What a command does with a buffer.
struct buffer_use {
  /// Conflicts are found on this: all of the buffer or sub-buffer, as the specification asks.
  region ordered;
  /// The part of `ordered` that holds what the command touches.
  region data;
  bool writes = false;
  /// The old content of `data` is not needed.
  bool discards = false;
  memory_id memory{};
};

/// What is known of one buffer: who last used each region, and which memories hold it.
template <class Node>
class buffer_tracker {
public:
  /// `size` is positive. `initial` is allocated already, and holds the content.
  buffer_tracker(std::size_t size, std::optional<memory_id> initial)
      : size_(size), order_(size, {}),
        replicas_(size, initial ? replica_list{{*initial, {}}} : replica_list{}) {
    if (initial) allocated_.push_back(*initial);
  }

  /// Generates what must precede `use`, and adds what it must wait for to `dependencies`. If an
  /// instruction throws, the tracker stays true to those before it.
  template <class Buffer>
  void prepare(const buffer_use& use, Buffer& buffer, node_list<Node>& dependencies) {
    allocate(use.memory, buffer);
    if (!use.discards) fetch(use.data, use.memory, buffer, dependencies);
    add_conflicts(use.ordered, use.writes, dependencies);
  }

  /// Notes that `command`, which has the dependencies that `prepare` gave, makes `use`.
  template <class Buffer>
  void record(const buffer_use& use, Buffer& buffer, const Node& command) {
    if (!use.writes) return add_reader(use.ordered, buffer, command);
    order_.update(use.ordered, [&](history& past) {
      past.writer = command;
      past.readers.clear();
    });
    replicas_.update(use.data, [&](replica_list& list) { list.assign(1, {use.memory, {}}); });
  }

  /// Once these are done, so is every instruction on the buffer.
  node_list<Node> outstanding() const {
    node_list<Node> nodes;
    add_conflicts({0, size_}, true, nodes);
    return nodes;
  }

private:
  struct history {
    Node writer{};
    std::vector<Node> readers; ///< Since the writer.
    std::size_t prune_at = 4;

    bool operator==(const history& other) const {
      return writer == other.writer && readers == other.readers;
    }
  };

  /// An up-to-date copy of a region.
  struct replica {
    memory_id memory;
    Node arrival; ///< The copy that brings it, unless it was written here.

    bool operator==(const replica&) const = default;
  };
  /// Empty for a region that was never written.
  using replica_list = std::vector<replica>;

  static void add(const Node& node, node_list<Node>& nodes) {
    // Repeats are harmless, so only the recent are searched.
    const auto recent = nodes.end() - std::min<std::ptrdiff_t>(std::ssize(nodes), 8);
    if (node && std::find(recent, nodes.end(), node) == nodes.end()) nodes.push_back(node);
  }

  void add_conflicts(region where, bool writes, node_list<Node>& nodes) const {
    order_.for_each(where, [&](region, const history& past) {
      add(past.writer, nodes);
      if (!writes) return;
      for (const Node& reader : past.readers) add(reader, nodes);
    });
  }

  template <class Buffer>
  void add_reader(region where, Buffer& buffer, const Node& reader) {
    order_.update(where, [&](history& past) {
      if (past.writer == reader) return;
      past.readers.push_back(reader);
      if (past.readers.size() < past.prune_at) return;
      buffer.drop_redundant(past.readers);
      past.prune_at = 2 * past.readers.size() + 4;
    });
  }

  template <class Buffer>
  void allocate(memory_id memory, Buffer& buffer) {
    if (std::ranges::find(allocated_, memory) != allocated_.end()) return;
    buffer.allocate(memory);
    allocated_.push_back(memory);
  }

  /// Makes `where` up to date in `to`, once `arrivals` are done.
  template <class Buffer>
  void fetch(region where, memory_id to, Buffer& buffer, node_list<Node>& arrivals) {
    struct stale_part {
      region where;
      memory_id from;
    };
    std::vector<stale_part> stale;
    replicas_.for_each(where, [&](region part, const replica_list& list) {
      if (list.empty()) return;
      const auto here = std::ranges::find(list, to, &replica::memory);
      if (here != list.end()) return add(here->arrival, arrivals);
      std::optional<memory_id> direct;
      for (const replica& source : list)
        if (buffer.can_copy(source.memory, to))
          direct = std::min(direct.value_or(source.memory), source.memory);
      const memory_id from = direct.value_or(buffer.staging_memory());
      if (!stale.empty() && stale.back().where.end == part.begin && stale.back().from == from) {
        stale.back().where.end = part.end;
      } else {
        stale.push_back({part, from});
      }
    });

    for (const stale_part& part : stale) {
      node_list<Node> dependencies;
      allocate(part.from, buffer);
      fetch(part.where, part.from, buffer, dependencies);
      add_conflicts(part.where, false, dependencies);
      const Node copy = buffer.copy(part.from, to, part.where, dependencies);
      replicas_.update(part.where, [&](replica_list& list) { list.push_back({to, copy}); });
      add_reader(part.where, buffer, copy);
      add(copy, arrivals);
    }
  }

  std::size_t size_;
  region_map<history> order_;
  region_map<replica_list> replicas_;
  std::vector<memory_id> allocated_;
};

template <class Buffer>
struct requirement {
  Buffer* buffer;
  buffer_use use;
};

/// Generates a command and all that it needs. `command(dependencies)` makes the command's own
/// instruction. `dependencies` starts with those that the buffers do not explain.
template <class Buffer, class Node, class Command>
Node generate(std::span<const requirement<Buffer>> requirements, node_list<Node>& dependencies,
              Command command) {
  for (const auto& [buffer, use] : requirements)
    buffer->tracker().prepare(use, *buffer, dependencies);
  Node node = command(dependencies);
  for (const auto& [buffer, use] : requirements) buffer->tracker().record(use, *buffer, node);
  return node;
}

} // namespace sycl::detail
