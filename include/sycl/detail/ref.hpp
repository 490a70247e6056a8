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

  void retain() noexcept { __atomic_fetch_add(&m_owners, 1, __ATOMIC_RELAXED); }
  void release() noexcept {
    if (__atomic_sub_fetch(&m_owners, 1, __ATOMIC_ACQ_REL) == 0) destroy();
  }
  /// If true, the caller's reference is the only one, and all that former owners did is visible.
  bool has_one_owner() const noexcept { return __atomic_load_n(&m_owners, __ATOMIC_ACQUIRE) == 1; }

protected:
  counted() = default;
  virtual ~counted() = default;
  /// Runs when the last owner has gone.
  virtual void destroy() noexcept { delete this; }

private:
  std::size_t m_owners = 0;
};

/// An owning pointer to a T that derives from `counted`. Only dereferencing needs T's definition.
template <class T>
class ref {
public:
  ref() = default;
  ref(T* object) noexcept : m_object(object) { retain(); }
  ref(const ref& other) noexcept : m_object(other.m_object) { retain(); }
  ref(ref&& other) noexcept : m_object(std::exchange(other.m_object, nullptr)) {}
  ref& operator=(ref other) noexcept {
    std::swap(m_object, other.m_object);
    return *this;
  }
  ~ref() {
    if (m_object != nullptr) m_object->release();
  }

  T* get() const noexcept { return static_cast<T*>(m_object); }
  T* operator->() const noexcept { return get(); }
  T& operator*() const noexcept { return *get(); }
  explicit operator bool() const noexcept { return m_object != nullptr; }
  const void* identity() const noexcept { return m_object; }

private:
  void retain() const noexcept {
    if (m_object != nullptr) m_object->retain();
  }

  counted* m_object = nullptr;
};

} // namespace sycl::detail
