// Hierarchical parallelism. The JIT moves the variables of the group's scope to local memory, and
// adds the barriers.
#pragma once

#include <sycl/detail/index_space.hpp>

#include <new>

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

/// Has each work-item of the group call `function`.
template <class Function>
[[gnu::noinline]] void in_item_scope(const Function& function) noexcept {
  __pisycl_begin_items();
  function();
  __pisycl_end_items();
}

/// Calls `visit` with each id of `extent` that is a multiple of `step` beyond `first`.
template <int Dimension = 0, int Dimensions, class Visitor>
void for_each_id(const range<Dimensions>& extent, const range<Dimensions>& step,
                 const id<Dimensions>& first, const Visitor& visit) {
  // The loop is the same for all work-items, which keeps them in step.
  for (std::size_t base = 0; base < extent[Dimension]; base += step[Dimension]) {
    id<Dimensions> index = first;
    index[Dimension] += base;
    if (index[Dimension] >= extent[Dimension]) continue;
    if constexpr (Dimension + 1 == Dimensions) {
      visit(index);
    } else {
      for_each_id<Dimension + 1>(extent, step, index, visit);
    }
  }
}

} // namespace detail

template <int Dimensions>
template <class Function>
void group<Dimensions>::parallel_for_work_item(const Function& function) const noexcept {
  detail::in_item_scope([&] {
    const auto physical = detail::query<id_type, __pisycl_local_id>();
    function(detail::builder::make<h_item<Dimensions>>(*this, physical, physical, local_range_));
  });
}

template <int Dimensions>
template <class Function>
void group<Dimensions>::parallel_for_work_item(range_type logical_range,
                                               const Function& function) const noexcept {
  detail::in_item_scope([&] {
    const auto physical = detail::query<id_type, __pisycl_local_id>();
    detail::for_each_id(logical_range, local_range_, physical, [&](const id_type& logical) {
      function(detail::builder::make<h_item<Dimensions>>(*this, physical, logical, logical_range));
    });
  });
}

/// One `T` for each physical work-item of a hierarchical kernel. A copy stands for the same ones.
template <class T, int Dimensions = 1>
class private_memory {
public:
  private_memory(const group<Dimensions>& /*g*/)
      : offset_(__pisycl_reserve_in_arena(sizeof(holder), alignof(holder))) {
    if constexpr (!std::is_trivially_default_constructible_v<T>)
      detail::in_item_scope([this] { new (held()) holder; });
  }
  private_memory(const private_memory& other) : offset_(other.offset_), is_copy_(true) {}
  private_memory& operator=(const private_memory&) = delete;
  ~private_memory() {
    if constexpr (!std::is_trivially_destructible_v<T>) {
      if (!is_copy_) detail::in_item_scope([this] { held()->~holder(); });
    }
  }

  T& operator()(const h_item<Dimensions>& /*work_item*/) { return held()->value; }

private:
  /// `T` may be an array.
  struct holder {
    T value;
  };
  holder* held() const {
    return static_cast<holder*>(static_cast<void*>(static_cast<char*>(__pisycl_arena()) + offset_));
  }

  std::size_t offset_;
  bool is_copy_ = false;
};

} // namespace sycl
