// The device images that are loaded now. Objects add and remove their own (pi/image.h). A launch
// does not need the registry, as a kernel's record points at its image.
#pragma once

#include <pi/image.h>

#include <functional>

namespace sycl::detail {

/// Visits the images in the order of their loading. None can be unloaded meanwhile.
void for_each_image(const std::function<void(const pi_image&)>& visit);

/// Writes each binary of the images that no earlier call has written to the current folder, as
/// `sycl_<hash>.<format>`. Warns if it cannot.
void dump_new_images();

} // namespace sycl::detail
