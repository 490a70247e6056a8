#include "../cases/bandwidth.hpp"

#include "queue.hpp"

namespace bench::bandwidth {

template <class T>
void on<T>::map(T* out, const T* in, std::size_t n) {
  queue().parallel_for(sycl::range{n}, [=](sycl::id<1> i) { out[i] = 3 * in[i] + 1; });
}

template <class T>
void on<T>::fill(T* out, T value, std::size_t n) {
  queue().fill(out, value, n);
}

template <class T>
void on<T>::sum(T* result, const T* in, std::size_t n) {
  queue().parallel_for(sycl::range{n}, sycl::reduction(result, sycl::plus<T>(), from_scratch),
                       [=](sycl::id<1> i, auto& sum) { sum += in[i]; });
}

template <class T>
void on<T>::summarize(summary<T>* result, const T* in, std::size_t n) {
  queue().parallel_for(sycl::range{n}, sycl::reduction(&result->sum, sycl::plus<T>(), from_scratch),
                       sycl::reduction(&result->min, sycl::minimum<T>(), from_scratch),
                       sycl::reduction(&result->max, sycl::maximum<T>(), from_scratch),
                       [=](sycl::id<1> i, auto& sum, auto& min, auto& max) {
                         sum += in[i];
                         min.combine(in[i]);
                         max.combine(in[i]);
                       });
}

template struct on<std::uint8_t>;
template struct on<std::uint16_t>;
template struct on<float>;
template struct on<double>;

std::optional<peak_kernels> hand_tuned() { return std::nullopt; }

} // namespace bench::bandwidth
