// A kernel with reductions, as one launch. The order in which values combine depends on the range
// and the device alone, so a result is the same from run to run.
#pragma once

#include <sycl/atomic_ref.hpp>
#include <sycl/detail/reduction_variable.hpp>
#include <sycl/detail/reduction_walk.hpp>

#include <tuple>
#include <utility>

namespace sycl::detail {

/// Whether all other work-groups have passed this point, and then their writes are visible. The
/// work-group's first work-item must have made or observed its writes. Leaves `arrivals` at zero.
inline bool is_last_group(std::uint32_t& arrivals) noexcept {
  std::uint32_t is_last = 0;
  const bool is_leader = local_position() == 0;
  if (is_leader) {
    const atomic_ref<std::uint32_t, memory_order::acq_rel, memory_scope::device> counter(arrivals);
    if (counter.fetch_add(1) + 1 == __pisycl_group_count(0)) {
      counter.store(0, memory_order::relaxed);
      is_last = 1;
    }
  }
  return collective::broadcast(is_last, is_leader) != 0;
}

template <std::size_t Position, class Variable>
struct numbered {
  Variable variable;
};

template <class Walk, class Kernel, class Positions, class... Variables>
struct reduction_body;

template <class Walk, class Kernel, std::size_t... Positions, class... Variables>
struct reduction_body<Walk, Kernel, std::index_sequence<Positions...>, Variables...> {
  struct variable_list : numbered<Positions, Variables>... {};

  void* scratch;
  Walk walk;
  Kernel kernel;
  variable_list variables;

  void operator()() const {
    run(static_cast<const numbered<Positions, Variables>&>(variables).variable...,
        typename Variables::accumulator()...);
  }

  void run(const Variables&... each, typename Variables::accumulator&&... own) const {
    walk(kernel, each.start(own, scratch)...);
    (each.publish(own, scratch), ...);
    if (is_last_group(*static_cast<std::uint32_t*>(scratch))) (each.finish(scratch), ...);
  }
};

template <class Name, class Launcher, class Walk, class Kernel, class... Variables>
void launch_reduction(Launcher& launcher, Walk walk, const Kernel& kernel, Variables... variables) {
  launch_shape shape = walk.plan(launcher.limits(), {(Variables::scratch_per_item + ...),
                                                     (Variables::scratch_per_group + ...)});
  const std::size_t items = shape.global_size[0] * shape.global_size[1] * shape.global_size[2];
  const std::size_t groups = shape.global_size[0] / at_least_one(shape.local_size[0]);
  shape.scratch_size = zeroed_scratch_size;
  const auto place = [&](auto& variable) {
    constexpr std::size_t alignment = 128;
    const std::size_t size =
        items * variable.scratch_per_item + groups * variable.scratch_per_group;
    variable.scratch_offset = shape.scratch_size;
    shape.scratch_size += divide_up(size, alignment) * alignment;
  };
  (place(variables), ...);

  using body = reduction_body<Walk, Kernel, std::index_sequence_for<Variables...>, Variables...>;
  launcher.template launch<Name>(shape, body{nullptr, walk, kernel, {{variables}...}});
}

/// `arguments` is the reductions and then the kernel.
template <class Name, class Launcher, class Walk, class Arguments, std::size_t... Positions>
void invoke_reduction(Launcher& launcher, const Walk& walk, const Arguments& arguments,
                      std::index_sequence<Positions...>) {
  detail::launch_reduction<Name>(launcher, walk, std::get<sizeof...(Positions)>(arguments),
                                 std::get<Positions>(arguments)...);
}

template <class Name, class Launcher, int Dimensions, class Variable, class... Rest,
          class = typename Variable::accumulator>
void invoke_parallel_for(Launcher&& launcher, const range<Dimensions>& extent,
                         const Variable& first, const Rest&... rest) {
  detail::invoke_reduction<Name>(launcher, range_walk<Dimensions>(extent), std::tie(first, rest...),
                                 std::index_sequence_for<Rest...>());
}

template <class Name, class Launcher, int Dimensions, class Variable, class... Rest,
          class = typename Variable::accumulator>
void invoke_parallel_for(Launcher&& launcher, const nd_range<Dimensions>& space,
                         const Variable& first, const Rest&... rest) {
  detail::invoke_reduction<Name>(launcher, nd_range_walk<Dimensions>(space),
                                 std::tie(first, rest...), std::index_sequence_for<Rest...>());
}

} // namespace sycl::detail
