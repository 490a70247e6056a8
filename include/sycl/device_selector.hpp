#pragma once

#include <sycl/device.hpp>

namespace sycl {

/// Prefers a GPU to a CPU, and a CPU to an accelerator.
PISYCL_EXPORT int default_selector_v(const device& dev);
PISYCL_EXPORT int cpu_selector_v(const device& dev);
PISYCL_EXPORT int gpu_selector_v(const device& dev);
PISYCL_EXPORT int accelerator_selector_v(const device& dev);

/// The base of selectors in SYCL 1.2.1.
class PISYCL_EXPORT device_selector {
public:
  virtual ~device_selector() = default;
  virtual int operator()(const device& dev) const = 0;
  virtual device select_device() const;
};

namespace detail {

template <int (&Score)(const device&)>
class standard_selector : public device_selector {
public:
  int operator()(const device& dev) const override { return Score(dev); }
};

class PISYCL_EXPORT aspect_filter {
public:
  aspect_filter(const std::vector<aspect>& required, const std::vector<aspect>& denied);
  int operator()(const device& dev) const;

private:
  // A bit an aspect.
  std::uint64_t required_ = 0;
  std::uint64_t denied_ = 0;
};

} // namespace detail

using default_selector = detail::standard_selector<default_selector_v>;
using cpu_selector = detail::standard_selector<cpu_selector_v>;
using gpu_selector = detail::standard_selector<gpu_selector_v>;
using accelerator_selector = detail::standard_selector<accelerator_selector_v>;

PISYCL_EXPORT detail::aspect_filter aspect_selector(const std::vector<aspect>& required,
                                                    const std::vector<aspect>& denied = {});

template <class... Aspects, std::enable_if_t<(std::is_same_v<Aspects, aspect> && ...), int> = 0>
detail::aspect_filter aspect_selector(aspect first, Aspects... others) {
  return {{first, others...}, {}};
}

template <aspect... Aspects>
detail::aspect_filter aspect_selector() {
  return {{Aspects...}, {}};
}

} // namespace sycl
