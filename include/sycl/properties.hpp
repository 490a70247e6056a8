// The properties of queues, buffers and accessors.
#pragma once

#include <sycl/context.hpp>
#include <sycl/property_list.hpp>

#include <mutex>

namespace sycl {
namespace property {
namespace queue {

struct in_order : detail::property_base<in_order, detail::property_id::in_order> {};
struct enable_profiling
    : detail::property_base<enable_profiling, detail::property_id::enable_profiling> {};

} // namespace queue
namespace buffer {

struct use_host_ptr : detail::property_base<use_host_ptr, detail::property_id::use_host_ptr> {};

class use_mutex : public detail::property_base<use_mutex, detail::property_id::use_mutex> {
public:
  use_mutex(std::mutex& mutex) : mutex_(&mutex) {}
  std::mutex* get_mutex_ptr() const { return mutex_; }

  void store(detail::property_values& values) const { values.mutex = mutex_; }
  static use_mutex load(const detail::property_values& values) {
    return *static_cast<std::mutex*>(values.mutex);
  }

private:
  std::mutex* mutex_;
};

class context_bound
    : public detail::property_base<context_bound, detail::property_id::context_bound> {
public:
  context_bound(context bound) : context_(std::move(bound)) {}
  context get_context() const { return context_; }

  void store(detail::property_values& values) const { values.object = impl_of(context_).base(); }
  static context_bound load(const detail::property_values& values) {
    return context(detail::ref<detail::context_impl>::from_base(values.object.get()));
  }

private:
  context context_;
};

} // namespace buffer

struct no_init : detail::property_base<no_init, detail::property_id::no_init> {};

} // namespace property

inline constexpr property::no_init no_init{};

template <>
struct is_property_of<property::queue::in_order, queue> : std::true_type {};
template <>
struct is_property_of<property::queue::enable_profiling, queue> : std::true_type {};

} // namespace sycl
