// Memory orders, memory scopes and fences.
#pragma once

namespace sycl {

enum class memory_order { relaxed, acquire, release, acq_rel, seq_cst };
inline constexpr auto memory_order_relaxed = memory_order::relaxed;
inline constexpr auto memory_order_acquire = memory_order::acquire;
inline constexpr auto memory_order_release = memory_order::release;
inline constexpr auto memory_order_acq_rel = memory_order::acq_rel;
inline constexpr auto memory_order_seq_cst = memory_order::seq_cst;

enum class memory_scope { work_item, sub_group, work_group, device, system };
inline constexpr auto memory_scope_work_item = memory_scope::work_item;
inline constexpr auto memory_scope_sub_group = memory_scope::sub_group;
inline constexpr auto memory_scope_work_group = memory_scope::work_group;
inline constexpr auto memory_scope_device = memory_scope::device;
inline constexpr auto memory_scope_system = memory_scope::system;

namespace detail {

constexpr int builtin_order(memory_order order) noexcept {
  static_assert(__ATOMIC_RELAXED == 0 && __ATOMIC_ACQUIRE == 2 && __ATOMIC_SEQ_CST == 5);
  return order == memory_order::relaxed ? __ATOMIC_RELAXED : static_cast<int>(order) + 1;
}

#ifdef __SYCL_DEVICE_ONLY__
constexpr int builtin_scope(memory_scope scope) noexcept {
  static_assert(__MEMORY_SCOPE_SINGLE == 4 && __MEMORY_SCOPE_WVFRNT == 3 &&
                __MEMORY_SCOPE_WRKGRP == 2 && __MEMORY_SCOPE_DEVICE == 1 &&
                __MEMORY_SCOPE_SYSTEM == 0);
  return __MEMORY_SCOPE_SINGLE - static_cast<int>(scope);
}
/// Calls an atomic builtin. The host has one scope, and its compiler may lack the scoped forms.
#define PISYCL_ATOMIC(name, scope, ...)                                                            \
  __scoped_atomic_##name(__VA_ARGS__, ::sycl::detail::builtin_scope(scope))
#else
#define PISYCL_ATOMIC(name, scope, ...) (static_cast<void>(scope), __atomic_##name(__VA_ARGS__))
#endif

} // namespace detail

inline void atomic_fence(memory_order order, memory_scope scope) noexcept {
  PISYCL_ATOMIC(thread_fence, scope, detail::builtin_order(order));
}

} // namespace sycl
