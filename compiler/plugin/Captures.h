#pragma once

#include "Kernels.h"

namespace clang {
class Sema;
}

namespace pisycl {

/// Reports the parts of a kernel's argument that would hand the device an address on the host:
/// captures by reference, and objects that are not device copyable.
void checkCaptures(clang::Sema& S, const Kernel& K);

} // namespace pisycl
