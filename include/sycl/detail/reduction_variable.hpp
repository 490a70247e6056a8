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

  /// The calling work-item's state.
  class accumulator {
  public:
    accumulator(const reduction_variable& variable, void* scratch)
        : variable_(variable),
          rows_(reinterpret_cast<partial*>(static_cast<char*>(scratch) + variable.scratch_offset)) {
      if constexpr (is_private) {
        for (auto& value : values_) value.set(variable.combine.empty());
      } else {
        partial* const rows = group_row(__pisycl_group_id(0));
        share_positions(work_group_size() * Size,
                        [&](std::size_t i) { rows[i] = variable.combine.empty(); });
        __pisycl_work_group_barrier();
      }
    }

    auto make_reducer() {
      partial* const own = is_private ? &values_[0].get()
                                      : group_row(__pisycl_group_id(0)) + local_position() * Size;
      return builder::make<reducer<T, Op, Dimensions, HasIdentity>>(variable_.combine, own);
    }

    /// Leaves the work-group's results in its row. All of it calls this.
    void publish() const {
      partial* const row = group_row(__pisycl_group_id(0));
      if constexpr (is_private) {
        for (std::size_t k = 0; k < Size; ++k) {
          const partial total = reduce_over_work_group(values_[k].get());
          if (local_position() == 0) row[k] = total;
        }
      } else {
        __pisycl_work_group_barrier();
        share_positions(Size,
                        [&](std::size_t k) { row[k] = fold(row + k, work_group_size(), Size); });
        __pisycl_work_group_barrier();
      }
    }

    /// Updates the variables. All of one work-group calls this, once every row is visible.
    void finish() const {
      const std::size_t groups = __pisycl_group_count(0);
      if constexpr (is_private) {
        for (std::size_t k = 0; k < Size; ++k) {
          partial total = variable_.combine.empty();
          share_positions(
              groups, [&](std::size_t g) { total = variable_.combine(total, group_row(g)[k]); });
          total = reduce_over_work_group(total);
          if (local_position() == 0) variable_.update(k, total);
        }
      } else {
        share_positions(Size, [&](std::size_t k) {
          variable_.update(k, fold(rows_ + k, groups, work_group_size() * Size));
        });
      }
    }

  private:
    partial* group_row(std::size_t group) const noexcept {
      return rows_ + group * Size * (is_private ? 1 : work_group_size());
    }
    partial reduce_over_work_group(const partial& value) const {
      return variable_.combine.template reduce_over<collective_scope::work_group>(value);
    }
    partial fold(const partial* first, std::size_t count, std::size_t stride) const {
      partial total = *first;
      for (std::size_t i = 1; i < count; ++i) total = variable_.combine(total, first[i * stride]);
      return total;
    }

    const reduction_variable& variable_;
    partial* rows_;
    storage<partial> values_[is_private && Size > 0 ? Size : 1];
  };

  void update(std::size_t index, const partial& total) const {
    T& variable = first_variable()[index];
    variable = ignores_old_value ? combine.value_of(total) : combine.prepend(variable, total);
  }

  T* first_variable() const noexcept {
    if constexpr (std::is_pointer_v<Target>) {
      return target;
    } else {
      return target.template get_multi_ptr<access::decorated::no>().get();
    }
  }
};

} // namespace sycl::detail
