// One reduction's part in a kernel. Each work-item accumulates on its own, each work-group leaves a
// row of partial results in scratch memory, and one work-group then combines the rows in their
// order. The launch has its work-groups along axis 0.
#pragma once

#include <sycl/access.hpp>
#include <sycl/reducer.hpp>

namespace sycl::detail {

/// What sycl::reduction returns. `Target` is a pointer or an accessor to `Size` variables.
template <class T, class Op, bool HasIdentity, class Target, int Dimensions, std::size_t Size>
struct reduction_variable {
  using partial = typename monoid<T, Op, HasIdentity>::partial;

  /// A work-item keeps few partial results in private memory, and many in a row of scratch memory,
  /// whose total the launch can bound.
  static constexpr bool is_private = Size <= 16;
  static constexpr std::size_t row_size = Size * sizeof(partial);
  static constexpr std::size_t scratch_per_item = is_private ? 0 : row_size;
  static constexpr std::size_t scratch_per_group = is_private ? row_size : 0;

  Target target;
  monoid<T, Op, HasIdentity> combine;
  bool ignores_old_value;
  std::size_t scratch_offset = 0;

  /// A work-item's partial results, if they are private. A kernel may index them at run time, which
  /// keeps them in memory, so nothing else shares the object.
  struct accumulator {
    storage<partial> values[is_private && Size > 0 ? Size : 1];
  };

  // The whole work-group calls each of these three, in this order.

  reducer<T, Op, Dimensions, HasIdentity> start(accumulator& own, void* scratch) const {
    partial* values = &own.values[0].get();
    if constexpr (is_private) {
      unrolled<Size>([&](std::size_t k) { own.values[k].set(combine.empty()); });
    } else {
      partial* const rows = group_row(scratch, __pisycl_group_id(0));
      share_positions(work_group_size() * Size, [&](std::size_t i) { rows[i] = combine.empty(); });
      __pisycl_work_group_barrier();
      values = rows + local_position() * Size;
    }
    return builder::make<reducer<T, Op, Dimensions, HasIdentity>>(combine, values);
  }

  /// Leaves the work-group's results in its row.
  void publish(const accumulator& own, void* scratch) const {
    partial* const row = group_row(scratch, __pisycl_group_id(0));
    if constexpr (is_private) {
      unrolled<Size>([&](std::size_t k) {
        const partial total = reduce_over_work_group(own.values[k].get());
        if (local_position() == 0) row[k] = total;
      });
    } else {
      __pisycl_work_group_barrier();
      share_positions(Size,
                      [&](std::size_t k) { row[k] = fold(row + k, work_group_size(), Size); });
      __pisycl_work_group_barrier();
    }
  }

  /// Updates the variables. Only one work-group calls this, once every row is visible.
  void finish(void* scratch) const {
    const std::size_t groups = __pisycl_group_count(0);
    if constexpr (is_private) {
      for (std::size_t k = 0; k < Size; ++k) {
        partial total = combine.empty();
        share_positions(groups,
                        [&](std::size_t g) { total = combine(total, group_row(scratch, g)[k]); });
        total = reduce_over_work_group(total);
        if (local_position() == 0) update(k, total);
      }
    } else {
      share_positions(Size, [&](std::size_t k) {
        update(k, fold(group_row(scratch, 0) + k, groups, work_group_size() * Size));
      });
    }
  }

private:
  partial* group_row(void* scratch, std::size_t group) const noexcept {
    auto* const rows = reinterpret_cast<partial*>(static_cast<char*>(scratch) + scratch_offset);
    return rows + group * Size * (is_private ? 1 : work_group_size());
  }

  partial reduce_over_work_group(const partial& value) const {
    return combine.template reduce_over<collective_scope::work_group>(value);
  }

  partial fold(const partial* first, std::size_t count, std::size_t stride) const {
    partial total = *first;
    for (std::size_t i = 1; i < count; ++i) total = combine(total, first[i * stride]);
    return total;
  }

  void update(std::size_t index, const partial& total) const {
    T& variable = first_variable()[index];
    variable = ignores_old_value ? combine.value_of(total) : combine.prepend(variable, total);
  }

  T* first_variable() const noexcept {
    if constexpr (std::is_pointer_v<Target>) {
      return target;
    } else {
      return &*target.begin();
    }
  }
};

} // namespace sycl::detail
