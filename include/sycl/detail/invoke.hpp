// The forms of kernel. Each wraps the user's function in a body and hands that to a launcher, as
// launch_shape.hpp describes.
#pragma once

#include <sycl/detail/index_space.hpp>
#include <sycl/detail/reduction_kernel.hpp>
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
    detail::call_kernel(
        kernel, detail::enter_nd_item(query<id<Dimensions>, __pisycl_group_id>(),
                                      query<range<Dimensions>, __pisycl_group_count>(),
                                      query<id<Dimensions>, __pisycl_global_id>(),
                                      query<range<Dimensions>, __pisycl_global_size>(), offset));
  }
};

template <class Kernel, int Dimensions>
struct work_groups_body {
  Kernel kernel;

  void operator()() const {
    this_item_state().streams.is_group = 1;
    detail::call_kernel(kernel,
                        builder::make<group<Dimensions>>(
                            query<id<Dimensions>, __pisycl_group_id>(),
                            query<range<Dimensions>, __pisycl_group_count>(), id<Dimensions>(),
                            query<range<Dimensions>, __pisycl_hierarchy_size>()));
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
  launch_shape shape = shape_of(nd_range<Dimensions>(groups, group_size));
  shape.counts = launch_shape::unit::groups;
  launcher.template launch<Name>(shape, work_groups_body<Kernel, Dimensions>{kernel});
}

template <class Name, class Launcher, int Dimensions, class Kernel>
void invoke_work_groups(Launcher&& launcher, const range<Dimensions>& groups,
                        const Kernel& kernel) {
  launch_shape shape = shape_of(groups);
  shape.has_groups = true;
  shape.counts = launch_shape::unit::groups_of_any_size;
  launcher.template launch<Name>(shape, work_groups_body<Kernel, Dimensions>{kernel});
}

} // namespace sycl::detail
