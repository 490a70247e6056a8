#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

namespace pi {

/// The base of an object behind a PI handle. It starts with one reference. The last release calls
/// `Derived::destroy`, which deletes the object unless `Derived` has its own, say to pool it.
template <class Derived>
class ref_counted {
public:
  ref_counted(const ref_counted&) = delete;
  ref_counted& operator=(const ref_counted&) = delete;

  void retain() noexcept { count_.fetch_add(1, std::memory_order_relaxed); }
  void release() noexcept {
    if (count_.fetch_sub(1, std::memory_order_acq_rel) == 1) static_cast<Derived*>(this)->destroy();
  }

private:
  friend Derived;
  ref_counted() = default;
  ~ref_counted() = default;

  void destroy() noexcept { delete static_cast<Derived*>(this); }
  /// For an object that comes back out of a pool.
  void reset_references(std::uint32_t count = 1) noexcept {
    count_.store(count, std::memory_order_relaxed);
  }

  std::atomic<std::uint32_t> count_{1};
};

/// One counted reference, or null.
template <class T>
class ref {
public:
  ref() = default;
  /// Adds a reference to `object`.
  explicit ref(T* object) noexcept : object_(object) {
    if (object_) object_->retain();
  }
  ref(const ref& other) noexcept : ref(other.object_) {}
  ref(ref&& other) noexcept : object_(other.detach()) {}
  ref& operator=(ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~ref() {
    if (object_) object_->release();
  }

  /// Takes over a reference that the caller holds.
  static ref adopt(T* object) noexcept {
    ref result;
    result.object_ = object;
    return result;
  }
  /// Hands the reference to the caller.
  T* detach() noexcept { return std::exchange(object_, nullptr); }

  T* get() const noexcept { return object_; }
  T* operator->() const noexcept { return object_; }
  T& operator*() const noexcept { return *object_; }
  explicit operator bool() const noexcept { return object_ != nullptr; }

private:
  T* object_ = nullptr;
};

} // namespace pi
