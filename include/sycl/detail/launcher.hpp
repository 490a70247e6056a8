// Hands a kernel's body to the runtime, as launch_shape.hpp describes.
#pragma once

#include <sycl/detail/export.hpp>
#include <sycl/detail/kernel_entry.hpp>
#include <sycl/detail/launch_shape.hpp>

#include <type_traits>

namespace sycl::detail {

class command_group;

class PISYCL_EXPORT launcher {
public:
  /// `user_has_groups` says whether the user's kernel may use local accessors.
  launcher(command_group& group, bool user_has_groups) noexcept
      : group_(group), user_has_groups_(user_has_groups) {}

  template <class Name, class Body>
  void launch(const launch_shape& shape, const Body& body) {
    kernel_record& record = kernel_of<Name>(body);
    if constexpr (std::is_trivially_copyable_v<Body>) {
      set_kernel(record, shape, &body, sizeof(Body));
    } else {
      const copy_watch watch(group_);
      const Body copy(body); // NOLINT(performance-unnecessary-copy-initialization)
      set_kernel(record, shape, &copy, sizeof(Body));
    }
  }

  const launch_limits& limits();
  std::size_t reserve_local_memory(std::size_t size, std::size_t alignment);

private:
  /// While it lives, the accessors that this thread copies report to the group.
  struct copy_watch {
    explicit copy_watch(command_group& group) noexcept;
    copy_watch(const copy_watch&) = delete;
    copy_watch& operator=(const copy_watch&) = delete;
    ~copy_watch();
  };

  void set_kernel(kernel_record& record, const launch_shape& shape, const void* closure,
                  std::size_t size);

  command_group& group_;
  bool user_has_groups_;
};

} // namespace sycl::detail
