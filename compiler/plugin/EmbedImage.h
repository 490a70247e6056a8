#pragma once

#include "DeviceOutput.h"

namespace llvm {
class Module;
}

namespace pisycl {

/// Adds to the host's module the image, its pi_image, the symbols of its imports and exports, and
/// the calls that register it. Adds nothing if there is no device code.
void embedImage(llvm::Module& M, const DeviceOutput& Device);

} // namespace pisycl
