// Hierarchical parallelism. One real work-item runs a whole work-group: its variables are then the
// group's shared ones, and parallel_for_work_item is a loop.
#pragma once

#include <sycl/group.hpp>
#include <sycl/item.hpp>

namespace sycl {

/// A work-item within parallel_for_work_item.
template <int Dimensions>
class h_item {
  using item_type = item<Dimensions, false>;

public:
  static constexpr int dimensions = Dimensions;

  h_item() = delete;

  item_type get_global() const noexcept { return global_; }
  item_type get_local() const noexcept { return logical_; }
  item_type get_logical_local() const noexcept { return logical_; }
  item_type get_physical_local() const noexcept { return physical_; }

#define PISYCL_ID_AND_RANGE(name)                                                                  \
  id<Dimensions> name##_id() const noexcept { return name().get_id(); }                            \
  std::size_t name##_id(int dimension) const noexcept { return name().get_id(dimension); }         \
  range<Dimensions> name##_range() const noexcept { return name().get_range(); }                   \
  std::size_t name##_range(int dimension) const noexcept { return name().get_range(dimension); }
  PISYCL_ID_AND_RANGE(get_global)
  PISYCL_ID_AND_RANGE(get_local)
  PISYCL_ID_AND_RANGE(get_logical_local)
  PISYCL_ID_AND_RANGE(get_physical_local)
#undef PISYCL_ID_AND_RANGE

  friend bool operator==(const h_item& lhs, const h_item& rhs) noexcept {
    return lhs.global_ == rhs.global_ && lhs.logical_ == rhs.logical_ &&
           lhs.physical_ == rhs.physical_;
  }
  friend bool operator!=(const h_item& lhs, const h_item& rhs) noexcept { return !(lhs == rhs); }

private:
  friend struct detail::builder;

  h_item(const group<Dimensions>& g, const id<Dimensions>& physical_id,
         const id<Dimensions>& logical_id, const range<Dimensions>& logical_range) noexcept
      : global_(make(g.get_group_id() * g.get_local_range() + physical_id, g.get_global_range())),
        logical_(make(logical_id, logical_range)),
        physical_(make(physical_id, g.get_local_range())) {}

  static item_type make(const id<Dimensions>& index, const range<Dimensions>& extent) noexcept {
    return detail::builder::make<item_type>(index, extent);
  }

  item_type global_;
  item_type logical_;
  item_type physical_;
};

namespace detail {

/// Calls `visit` with each id of `extent`, in row-major order.
template <int Dimension = 0, int Dimensions, class Visitor>
void for_each_id(const range<Dimensions>& extent, const Visitor& visit, id<Dimensions> index = {}) {
  for (; index[Dimension] < extent[Dimension]; ++index[Dimension]) {
    if constexpr (Dimension + 1 == Dimensions) {
      visit(index);
    } else {
      for_each_id<Dimension + 1>(extent, visit, index);
    }
  }
}

/// The largest work-group of a hierarchical kernel, which sizes private_memory.
inline constexpr std::size_t max_hierarchical_group_size = 1024;

} // namespace detail

template <int Dimensions>
template <class Function>
void group<Dimensions>::parallel_for_work_item(const Function& function) const noexcept {
  detail::for_each_id(local_range_, [&](const id_type& index) {
    function(detail::builder::make<h_item<Dimensions>>(*this, index, index, local_range_));
  });
}

template <int Dimensions>
template <class Function>
void group<Dimensions>::parallel_for_work_item(range_type logical_range,
                                               const Function& function) const noexcept {
  detail::for_each_id(logical_range, [&](const id_type& index) {
    function(detail::builder::make<h_item<Dimensions>>(*this, index % local_range_, index,
                                                       logical_range));
  });
}

/// One `T` for each physical work-item of a hierarchical kernel.
template <class T, int Dimensions = 1>
class private_memory {
public:
  private_memory(const group<Dimensions>& /*g*/) {}

  T& operator()(const h_item<Dimensions>& work_item) {
    return values_[work_item.get_physical_local().get_linear_id()];
  }

private:
  T values_[detail::max_hierarchical_group_size];
};

} // namespace sycl
