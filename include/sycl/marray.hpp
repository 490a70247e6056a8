#pragma once

#include <sycl/detail/array_operators.hpp>

namespace sycl {

template <class DataT, std::size_t NumElements>
class marray;

namespace detail {

template <std::size_t Size>
struct marray_shape {
  static constexpr std::size_t size = Size;
  static constexpr int truth = 1;
  template <class T>
  using array = marray<T, Size>;
  template <class T>
  using mask = marray<bool, Size>;
};

} // namespace detail

/// An array of numbers with the layout of std::array, and operators that work on each element.
template <class DataT, std::size_t NumElements>
class marray : public detail::array_base<marray<DataT, NumElements>> {
public:
  using value_type = DataT;
  using reference = DataT&;
  using const_reference = const DataT&;
  using iterator = DataT*;
  using const_iterator = const DataT*;
  using shape = detail::marray_shape<NumElements>;

  constexpr marray() = default;
  constexpr explicit marray(const DataT& value) { *this = value; }
  template <class... Args, std::enable_if_t<detail::fills_v<DataT, NumElements, Args...>, int> = 0>
  constexpr marray(const Args&... args) {
    DataT* out = values_;
    (detail::append(out, args), ...);
  }

  constexpr marray& operator=(const DataT& value) {
    detail::unrolled<NumElements>([&](std::size_t i) { values_[i] = value; });
    return *this;
  }
  constexpr operator detail::element_if_single<DataT, NumElements>() const { return values_[0]; }

  static constexpr std::size_t size() noexcept { return NumElements; }
  constexpr reference operator[](std::size_t index) { return values_[index]; }
  constexpr const_reference operator[](std::size_t index) const { return values_[index]; }
  constexpr iterator begin() { return values_; }
  constexpr const_iterator begin() const { return values_; }
  constexpr iterator end() { return values_ + NumElements; }
  constexpr const_iterator end() const { return values_ + NumElements; }

private:
  DataT values_[NumElements] = {};
};

template <class T, class... U, std::enable_if_t<(std::is_same_v<T, U> && ...), int> = 0>
marray(T, U...) -> marray<T, sizeof...(U) + 1>;

PISYCL_ARRAY_ALIASES(marray, m)
PISYCL_ARRAY_ALIASES_OF(marray, mbool, bool)

} // namespace sycl
