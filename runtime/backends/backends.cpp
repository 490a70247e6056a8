#include "objects/device_impl.hpp"
#include "plugin/discovery.hpp"

#include <pisycl/backends.hpp>

namespace pisycl {

std::string selector_of(const sycl::device& device) { return impl_of(device)->label(); }

std::string why_no_kernels(const sycl::device& device) { return impl_of(device)->why_no_kernels; }

std::vector<absent_backend> absent_backends() { return sycl::detail::discover().absent; }

} // namespace pisycl
