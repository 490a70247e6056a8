#pragma once

#include <sycl/khr/split_headers/version.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl::khr {

/// Gives null if `address` lies outside `Space`.
template <addrspace Space, class ElementType>
multi_ptr<ElementType, Space, access::decorated::no> dynamic_addrspace_cast(ElementType* address) {
  return address_space_cast<Space, access::decorated::no>(address);
}
template <addrspace Space, class ElementType, access::decorated Decorated>
multi_ptr<ElementType, Space, Decorated>
dynamic_addrspace_cast(generic_ptr<ElementType, Decorated> address) {
  return address_space_cast<Space, Decorated>(address.get());
}

} // namespace sycl::khr
