// Shared ownership of the runtime's objects, whose definitions the public headers never see.
#pragma once

#include <cstddef>
#include <utility>

namespace sycl::detail {

/// The base of whatever a `ref` points at. It starts with no owner.
class counted {
public:
  counted(const counted&) = delete;
  counted& operator=(const counted&) = delete;

  void retain() noexcept { __atomic_fetch_add(&owners_, 1, __ATOMIC_RELAXED); }
  void release() noexcept {
    if (owners() == 1 || __atomic_sub_fetch(&owners_, 1, __ATOMIC_ACQ_REL) == 0) delete this;
  }
  /// All that former owners did is visible after the call.
  std::size_t owners() const noexcept { return __atomic_load_n(&owners_, __ATOMIC_ACQUIRE); }

protected:
  counted() = default;
  virtual ~counted() = default;

private:
  std::size_t owners_ = 0;
};

/// An owning pointer to a T that derives from `counted`. Only dereferencing needs T's definition.
template <class T>
class ref {
public:
  ref() = default;
  ref(T* object) noexcept : object_(object) { retain(); }
  ref(const ref& other) noexcept : object_(other.object_) { retain(); }
  ref(ref&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  ref& operator=(ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~ref() {
    if (object_ != nullptr) object_->release();
  }

  /// `object` is null or a T.
  static ref from_base(counted* object) noexcept {
    ref result;
    result.object_ = object;
    result.retain();
    return result;
  }

  T* get() const noexcept { return static_cast<T*>(object_); }
  T* operator->() const noexcept { return get(); }
  T& operator*() const noexcept { return *get(); }
  explicit operator bool() const noexcept { return object_ != nullptr; }
  /// Hands the ownership to the caller.
  counted* detach() noexcept { return std::exchange(object_, nullptr); }
  counted* base() const noexcept { return object_; }
  friend bool operator==(const ref& a, const ref& b) noexcept { return a.object_ == b.object_; }

private:
  void retain() const noexcept {
    if (object_ != nullptr) object_->retain();
  }

  counted* object_ = nullptr;
};

} // namespace sycl::detail
