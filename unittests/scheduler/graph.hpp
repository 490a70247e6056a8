// Runs the generator with no device, and answers questions about the graph that it made.
#pragma once

#include "scheduler/buffer_tracker.hpp"

#include <set>
#include <stdexcept>
#include <string>

namespace scheduler_test {

using namespace sycl::detail;

// gpu and twin share a context. The other device has its own.
inline constexpr memory_id host{0}, gpu{1}, twin{2}, other{3};

struct transfer {
  memory_id from;
  memory_id to;
  region where;

  bool operator==(const transfer&) const = default;
};

class graph {
public:
  /// A node is an index into `instructions_`, where 0 is unused.
  using node = std::size_t;

  class instruction {
  public:
    instruction(const graph& owner, node self) : owner_(owner), self_(self) {}

    template <class... Others>
    bool precedes(const Others&... others) const {
      return (owner_.instructions_[others.self_].ancestors.contains(self_) && ...);
    }
    bool is_concurrent_with(const instruction& peer) const {
      return !precedes(peer) && !peer.precedes(*this);
    }
    std::size_t dependency_count() const { return owner_.instructions_[self_].dependency_count; }

  private:
    const graph& owner_;
    node self_;
  };

  class buffer {
  public:
    buffer(graph& owner, std::size_t size, std::optional<memory_id> initial = host)
        : whole{0, size}, owner_(owner), tracker_(size, initial) {}

    buffer_tracker<node>& tracker() { return tracker_; }
    void allocate(memory_id memory) {
      if (memory == full_memory) throw std::bad_alloc();
      allocations.push_back(memory);
    }
    static bool can_copy(memory_id from, memory_id to) {
      return from == host || to == host || (from != other && to != other);
    }
    static memory_id staging_memory() { return host; }
    node copy(memory_id from, memory_id to, region where, const node_list<node>& dependencies) {
      copies.push_back({from, to, where});
      return owner_.add("copy " + std::to_string(copies.size()), dependencies);
    }
    void drop_redundant(std::vector<node>& nodes) const {
      std::erase_if(nodes, [&](node each) { return each < owner_.first_pending_; });
    }

    const region whole;
    std::optional<memory_id> full_memory;
    std::vector<memory_id> allocations;
    /// The instruction of the first is named "copy 1".
    std::vector<transfer> copies;

  private:
    graph& owner_;
    buffer_tracker<node> tracker_;
  };

  /// A requirement in the making.
  struct access : requirement<graph::buffer> {
    access on(memory_id memory) const {
      return with([&](buffer_use& u) { u.memory = memory; });
    }
    access no_init() const {
      return with([](buffer_use& u) { u.discards = true; });
    }
    access ranged(region part) const {
      return with([&](buffer_use& u) { u.data = part; });
    }
    access sub_buffer(region part) const {
      return with([&](buffer_use& u) { u.ordered = u.data = part; });
    }

    template <class Change>
    access with(Change change) const {
      access changed = *this;
      change(changed.use);
      return changed;
    }
  };

  template <class... Accesses>
  void submit(const std::string& name, const Accesses&... accesses) {
    const requirement<buffer> requirements[] = {accesses...};
    node_list<node> dependencies;
    generate<buffer>(requirements, dependencies, [&](const auto& all) { return add(name, all); });
  }
  /// All instructions so far are done.
  void finish() { first_pending_ = instructions_.size(); }

  instruction operator[](const std::string& name) const {
    const auto found = std::ranges::find(instructions_, name, &record::name);
    if (found == instructions_.end()) throw std::out_of_range("no instruction " + name);
    return {*this, static_cast<node>(found - instructions_.begin())};
  }

private:
  struct record {
    std::string name;
    std::size_t dependency_count = 0;
    std::set<node> ancestors;
  };

  node add(const std::string& name, const node_list<node>& dependencies) {
    record next{name, dependencies.size()};
    for (const node dependency : dependencies) {
      const auto& earlier = instructions_[dependency].ancestors;
      next.ancestors.insert(earlier.begin(), earlier.end());
      next.ancestors.insert(dependency);
    }
    instructions_.push_back(std::move(next));
    return instructions_.size() - 1;
  }

  std::vector<record> instructions_{1};
  node first_pending_ = 0;
};

inline graph::access read(graph::buffer& target) {
  return {{&target, {.ordered = target.whole, .data = target.whole, .memory = gpu}}};
}

inline graph::access write(graph::buffer& target) {
  return read(target).with([](buffer_use& use) { use.writes = true; });
}

} // namespace scheduler_test
