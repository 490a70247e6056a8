// The forms of kernel. Each wraps the user's function in a body and hands that to a launcher, as
// launch_shape.hpp describes.
#pragma once

#include <sycl/detail/index_space.hpp>
#include <sycl/detail/reduction_kernel.hpp>
#include <sycl/exception.hpp>
#include <sycl/h_item.hpp>

namespace sycl::detail {

template <class Kernel>
struct single_task_body {
  Kernel kernel;

  void operator()() const { detail::call_kernel(kernel); }
};

template <class Kernel, int Dimensions>
struct range_body {
  Kernel kernel;

  void operator()() const {
    detail::call_kernel(kernel, builder::make<item_for<Kernel, Dimensions>>(
                                    query<id<Dimensions>, __pisycl_global_id>(),
                                    query<range<Dimensions>, __pisycl_global_size>()));
  }
};

template <class Kernel, int Dimensions>
struct offset_range_body {
  Kernel kernel;
  id<Dimensions> offset;

  void operator()() const {
    detail::call_kernel(kernel, builder::make<item<Dimensions>>(
                                    query<id<Dimensions>, __pisycl_global_id>() + offset,
                                    query<range<Dimensions>, __pisycl_global_size>(), offset));
  }
};

template <class Kernel, int Dimensions>
struct nd_range_body {
  Kernel kernel;
  id<Dimensions> offset;

  void operator()() const {
    detail::call_kernel(kernel,
                        builder::make<nd_item<Dimensions>>(
                            this_group<Dimensions>(), query<id<Dimensions>, __pisycl_global_id>(),
                            query<range<Dimensions>, __pisycl_global_size>(), offset));
  }
};

template <class Kernel, int Dimensions>
struct work_groups_body {
  Kernel kernel;
  range<Dimensions> group_size;

  void operator()() const {
    detail::call_kernel(
        kernel, builder::make<group<Dimensions>>(query<id<Dimensions>, __pisycl_group_id>(),
                                                 query<range<Dimensions>, __pisycl_group_count>(),
                                                 id<Dimensions>(), group_size));
  }
};

template <class Name, class Launcher, class Kernel>
void invoke_single_task(Launcher&& launcher, const Kernel& kernel) {
  launcher.template launch<Name>(launch_shape(), single_task_body<Kernel>{kernel});
}

template <class Name, class Launcher, int Dimensions, class Kernel>
void invoke_parallel_for(Launcher&& launcher, const range<Dimensions>& extent,
                         const Kernel& kernel) {
  launcher.template launch<Name>(shape_of(extent), range_body<Kernel, Dimensions>{kernel});
}

template <class Name, class Launcher, int Dimensions, class Kernel>
void invoke_parallel_for(Launcher&& launcher, const range<Dimensions>& extent,
                         const id<Dimensions>& offset, const Kernel& kernel) {
  launcher.template launch<Name>(shape_of(extent),
                                 offset_range_body<Kernel, Dimensions>{kernel, offset});
}

template <class Name, class Launcher, int Dimensions, class Kernel>
void invoke_parallel_for(Launcher&& launcher, const nd_range<Dimensions>& space,
                         const Kernel& kernel) {
  launcher.template launch<Name>(shape_of(space),
                                 nd_range_body<Kernel, Dimensions>{kernel, space.get_offset()});
}

template <class Name, class Launcher, int Dimensions, class Kernel>
void invoke_work_groups(Launcher&& launcher, const range<Dimensions>& groups,
                        const range<Dimensions>& group_size, const Kernel& kernel) {
  std::size_t size = 1;
  for (int d = 0; d < Dimensions; ++d) {
    if (group_size[d] == 0 || group_size[d] > max_hierarchical_group_size / size) {
      throw_error(errc::nd_range, "a work-group of parallel_for_work_group must have from 1 "
                                  "to 1024 work-items");
    }
    size *= group_size[d];
  }
  launch_shape shape = shape_of(groups);
  shape.has_groups = true;
  launcher.template launch<Name>(shape, work_groups_body<Kernel, Dimensions>{kernel, group_size});
}

template <class Name, class Launcher, int Dimensions, class Kernel>
void invoke_work_groups(Launcher&& launcher, const range<Dimensions>& groups,
                        const Kernel& kernel) {
  invoke_work_groups<Name>(launcher, groups, range<Dimensions>() + 1, kernel);
}

} // namespace sycl::detail
