#pragma once

#include <map>
#include <string>
#include <vector>

namespace pisycl {

/// A SYCL_EXTERNAL function that a translation unit defines.
struct Export {
  std::string Name;
  bool IsWeak = false;
  bool IsHidden = false;
};

/// What the host compilation learns from the device compilation.
struct DeviceOutput {
  std::string Image;                          ///< Empty if there is no device code.
  std::map<std::string, std::string> Layouts; ///< Kernel::Layout, by Kernel::Entry.
  std::vector<std::string> Imports;           ///< Sorted.
  std::vector<Export> Exports;
  std::vector<std::string> UserFiles; ///< What the device compilation read.
  std::vector<std::string> SystemFiles;
};

} // namespace pisycl
