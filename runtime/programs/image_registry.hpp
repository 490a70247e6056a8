// The device images that are loaded now. Objects add and remove their own (pi/image.h). A launch
// does not need the registry, as a kernel's record points at its image.
#pragma once

namespace sycl::detail {

/// Writes each binary of the images that no earlier call has written to the current folder, as
/// `sycl_<hash>.<format>`. Warns if it cannot.
void dump_new_images();

} // namespace sycl::detail
