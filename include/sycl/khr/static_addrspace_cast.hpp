#pragma once

#include <sycl/khr/split_headers/version.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl::khr {

/// Checks nothing: `address` must lie in `Space`.
template <addrspace Space, class ElementType>
multi_ptr<ElementType, Space, access::decorated::no> static_addrspace_cast(ElementType* address) {
  return multi_ptr<ElementType, Space, access::decorated::no>(address);
}
template <addrspace Space, class ElementType, access::decorated Decorated>
multi_ptr<ElementType, Space, Decorated>
static_addrspace_cast(generic_ptr<ElementType, Decorated> address) {
  return multi_ptr<ElementType, Space, Decorated>(address.get());
}

} // namespace sycl::khr
