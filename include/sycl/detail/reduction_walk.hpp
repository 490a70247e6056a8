// How the few work-items of a reduction's launch go through the user's index space. A walk is
// planned on the host, where it chooses the launch's shape, and then calls the user's kernel for
// its share on the device.
#pragma once

#include <sycl/detail/index_space.hpp>
#include <sycl/exception.hpp>

namespace sycl::detail {

/// One real work-item runs many of the user's, of which each starts afresh.
template <class Kernel, class... Arguments>
void call_as_next_item(const Kernel& kernel, Arguments&&... arguments) {
  this_item_state().streams = {};
  detail::call_kernel(kernel, static_cast<Arguments&&>(arguments)...);
}

constexpr std::size_t smaller(std::size_t a, std::size_t b) noexcept { return b < a ? b : a; }
constexpr std::size_t at_least_one(std::size_t n) noexcept { return n == 0 ? 1 : n; }
constexpr std::size_t divide_up(std::size_t n, std::size_t divisor) noexcept {
  return n / divisor + (n % divisor != 0 ? 1 : 0);
}

/// The scratch memory that a kernel's reductions need.
struct scratch_needs {
  /// A launch stays below this, if it can by running fewer work-items.
  static constexpr std::size_t budget = std::size_t{64} << 20;

  std::size_t per_item;
  std::size_t per_group;
};

/// How many work-groups of `group_size` should share `items` calls of the kernel: enough to fill
/// the device, and more for a long range, which evens out the load and keeps each floating-point
/// sum short.
inline std::size_t choose_group_count(const launch_limits& limits, std::size_t items,
                                      std::size_t group_size, scratch_needs scratch) noexcept {
  const std::size_t units = at_least_one(limits.compute_units);
  const std::size_t to_fill = units * (limits.is_cpu ? 4 : at_least_one(2048 / group_size));
  const std::size_t when_long = limits.is_cpu ? smaller(items / 65536, 4096)
                                              : smaller(items / (group_size * 64), 4 * to_fill);
  // Rows in scratch memory should not cost more to clear than the items do to run.
  const std::size_t least_share = group_size * at_least_one(scratch.per_item / 4);
  const std::size_t affordable =
      scratch_needs::budget / at_least_one(scratch.per_group + scratch.per_item * group_size);
  return at_least_one(smaller(smaller(to_fill < when_long ? when_long : to_fill, affordable),
                              divide_up(items, least_share)));
}

template <int Dimensions>
std::size_t checked_size(const range<Dimensions>& extent) {
  std::size_t size = 1;
  bool overflows = false;
  for (int d = 0; d < Dimensions; ++d) {
    if (extent[d] == 0) return 0;
    overflows = __builtin_mul_overflow(size, extent[d], &size) || overflows;
  }
  if (overflows || static_cast<std::ptrdiff_t>(size) < 0)
    throw_error(errc::nd_range, "the range of a reduction has 2^63 work-items or more");
  return size;
}

/// Adds `step` to `index` as if both were linear, with no division.
template <int Dimensions>
void advance(id<Dimensions>& index, const id<Dimensions>& step,
             const range<Dimensions>& extent) noexcept {
  index += step;
  unrolled<Dimensions - 1>([&](int axis) {
    const int d = Dimensions - 1 - axis;
    const bool carries = index[d] >= extent[d];
    index[d] -= carries ? extent[d] : 0;
    index[d - 1] += carries ? 1 : 0;
  });
}

template <int Dimensions>
class range_walk {
public:
  explicit range_walk(const range<Dimensions>& extent)
      : count_(checked_size(extent)), extent_(count_ == 0 ? range<Dimensions>() + 1 : extent) {}

  launch_shape plan(const launch_limits& limits, scratch_needs scratch) {
    const std::size_t preferred = !limits.is_cpu              ? 256
                                  : limits.sub_group_size > 1 ? limits.sub_group_size
                                                              : 16;
    const std::size_t group_size =
        at_least_one(smaller(smaller(preferred, limits.max_work_group_size),
                             scratch_needs::budget / at_least_one(scratch.per_item)));
    const std::size_t groups = choose_group_count(limits, count_, group_size, scratch);
    block_ = divide_up(divide_up(count_, groups), group_size) * group_size;
    stride_ = delinearize(groups * group_size, extent_);
    return shape_of(nd_range<1>(groups * group_size, group_size));
  }

  template <class Kernel, class... Reducers>
  void operator()(const Kernel& kernel, Reducers&&... reducers) const {
    const auto visit = [&](const id<Dimensions>& index) {
      detail::call_as_next_item(
          kernel, builder::make<item_for<Kernel, Dimensions, Reducers...>>(index, extent_),
          reducers...);
    };
    if (__pisycl_is_cpu()) {
      walk_block(visit);
    } else if constexpr (Dimensions == 1) {
      walk_runs(visit);
    } else {
      walk_strided(visit);
    }
  }

private:
  /// Each group, which is one vector, streams through a contiguous block a row at a time. All
  /// control flow but the test in a row's last tile is uniform.
  template <class Visitor>
  void walk_block(const Visitor& visit) const {
    constexpr int last = Dimensions - 1;
    const std::size_t begin = smaller(__pisycl_group_id(0) * block_, count_);
    const std::size_t width = __pisycl_local_size(0);
    id<Dimensions> start = delinearize(begin, extent_);
    for (std::size_t left = smaller(block_, count_ - begin); left > 0;) {
      const std::size_t length = smaller(left, extent_[last] - start[last]);
      const std::size_t end = start[last] + length;
      id<Dimensions> index = start;
      std::size_t base = start[last];
      for (; base + width <= end; base += width) {
        index[last] = base + __pisycl_local_id(0);
        visit(index);
      }
      index[last] = base + __pisycl_local_id(0);
      if (index[last] < end) visit(index);

      left -= length;
      start[last] = end;
      detail::advance(start, id<Dimensions>(), extent_);
    }
  }

  /// The whole launch sweeps the range, a short run to a work-item, so that a GPU can load each run
  /// at once. Two runs with no test between them have their loads in flight together.
  template <class Visitor>
  void walk_runs(const Visitor& visit) const {
    const std::size_t length = __pisycl_run_length();
    const std::size_t stride = __pisycl_global_size(0) * length;
    std::size_t first = __pisycl_global_id(0) * length;
    const auto run = [&] {
      for (std::size_t k = 0; k < length; ++k) visit(id<1>(first + k));
      first += stride;
    };
    while (first + stride + length <= count_) {
      run();
      run();
    }
    if (first + length <= count_) run();
    for (; first < count_; ++first) visit(id<1>(first));
  }

  /// The whole launch sweeps the range. Four calls with no test between them let a GPU have their
  /// loads in flight together.
  template <class Visitor>
  void walk_strided(const Visitor& visit) const {
    const std::size_t stride = __pisycl_global_size(0);
    std::size_t position = __pisycl_global_id(0);
    id<Dimensions> index = delinearize(position, extent_);
    const auto step = [&] {
      visit(index);
      position += stride;
      detail::advance(index, stride_, extent_);
    };
    while (position + 3 * stride < count_) {
      step();
      step();
      step();
      step();
    }
    while (position < count_) step();
  }

  std::size_t count_;
  range<Dimensions> extent_; ///< Never empty, so that it can divide.
  std::size_t block_ = 0;
  id<Dimensions> stride_;
};

/// Each real work-group runs a block of the user's, one after another. That costs one group
/// reduction and one atomic operation for the block, where else each of its groups would pay them.
template <int Dimensions>
class nd_range_walk {
public:
  explicit nd_range_walk(const nd_range<Dimensions>& space) : space_(space) {}

  launch_shape plan(const launch_limits& limits, scratch_needs scratch) {
    const range<Dimensions> global = space_.get_global_range();
    const range<Dimensions> local = space_.get_local_range();
    const std::size_t items = checked_size(global);
    if (items == 0) {
      groups_ += 1;
      return shape_of(nd_range<Dimensions>(groups_, groups_));
    }
    groups_ = space_.get_group_range();
    // The runtime says what is wrong with this.
    if (groups_ * local != global) return shape_of(space_);

    count_ = groups_.size();
    block_ = divide_up(count_, choose_group_count(limits, items, local.size(), scratch));
    launch_shape shape = shape_of(nd_range<Dimensions>(local, local));
    shape.global_size[0] *= divide_up(count_, block_);
    return shape;
  }

  template <class Kernel, class... Reducers>
  void operator()(const Kernel& kernel, Reducers&&... reducers) const {
    const std::size_t begin = __pisycl_group_id(0) * block_;
    id<Dimensions> group_id = delinearize(begin, groups_);
    id<Dimensions> one;
    one[Dimensions - 1] = 1;
    for (std::size_t left = smaller(block_, count_ - begin); left > 0; --left) {
      const id<Dimensions> position = group_id * query<range<Dimensions>, __pisycl_local_size>() +
                                      query<id<Dimensions>, __pisycl_local_id>();
      detail::call_as_next_item(kernel,
                                detail::enter_nd_item(group_id, groups_, position,
                                                      space_.get_global_range(),
                                                      space_.get_offset()),
                                reducers...);
      // The next group reuses the local memory.
      __pisycl_work_group_barrier();
      detail::advance(group_id, one, groups_);
    }
  }

private:
  nd_range<Dimensions> space_;
  range<Dimensions> groups_;
  std::size_t count_ = 0;
  std::size_t block_ = 0;
};

} // namespace sycl::detail
