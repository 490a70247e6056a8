// The atomic type of SYCL 1.2.1.
#pragma once

#include <sycl/atomic_ref.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {

#define PISYCL_FOR_EACH_UPDATE(apply)                                                              \
  apply(exchange) apply(fetch_add) apply(fetch_sub) apply(fetch_and) apply(fetch_or)               \
      apply(fetch_xor) apply(fetch_min) apply(fetch_max)

template <class T, access::address_space AddressSpace = access::address_space::global_space>
class atomic {
public:
  template <class PointerT, access::decorated IsDecorated>
  atomic(multi_ptr<PointerT, AddressSpace, IsDecorated> pointer) noexcept
      : object_(pointer.get()) {}

  void store(T operand, memory_order order = memory_order::relaxed) const noexcept {
    ref().store(operand, order);
  }
  T load(memory_order order = memory_order::relaxed) const noexcept { return ref().load(order); }
  bool compare_exchange_strong(T& expected, T desired, memory_order success = memory_order::relaxed,
                               memory_order failure = memory_order::relaxed) const noexcept {
    return ref().compare_exchange_strong(expected, desired, success, failure);
  }

#define PISYCL_MEMBER(name)                                                                        \
  T name(T operand, memory_order order = memory_order::relaxed) const noexcept {                   \
    return ref().name(operand, order);                                                             \
  }
  PISYCL_FOR_EACH_UPDATE(PISYCL_MEMBER)
#undef PISYCL_MEMBER

private:
  auto ref() const noexcept {
    constexpr memory_scope scope =
        AddressSpace == addrspace_local ? memory_scope::work_group : memory_scope::device;
    return atomic_ref<T, memory_order::relaxed, scope, AddressSpace>(*object_);
  }

  T* object_;
};

template <class T, access::address_space AddressSpace>
void atomic_store(atomic<T, AddressSpace> object, T operand,
                  memory_order order = memory_order::relaxed) noexcept {
  object.store(operand, order);
}
template <class T, access::address_space AddressSpace>
T atomic_load(atomic<T, AddressSpace> object, memory_order order = memory_order::relaxed) noexcept {
  return object.load(order);
}
template <class T, access::address_space AddressSpace>
bool atomic_compare_exchange_strong(atomic<T, AddressSpace> object, T& expected, T desired,
                                    memory_order success = memory_order::relaxed,
                                    memory_order failure = memory_order::relaxed) noexcept {
  return object.compare_exchange_strong(expected, desired, success, failure);
}

#define PISYCL_FUNCTION(name)                                                                      \
  template <class T, access::address_space AddressSpace>                                           \
  T atomic_##name(atomic<T, AddressSpace> object, T operand,                                       \
                  memory_order order = memory_order::relaxed) noexcept {                           \
    return object.name(operand, order);                                                            \
  }
PISYCL_FOR_EACH_UPDATE(PISYCL_FUNCTION)
#undef PISYCL_FUNCTION
#undef PISYCL_FOR_EACH_UPDATE

} // namespace sycl
