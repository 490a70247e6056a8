#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <string>
#include <vector>

namespace pisycl {

struct ImageProperty {
  std::string Name;
  uint32_t Type; ///< A PI_PROPERTY_* type.
  std::string Value;
};

/// A kernel or an exported function, with the binary that defines it.
struct ImageEntry {
  std::string Name;
  std::string Binary;
  std::vector<std::string> Imports;
  std::vector<ImageProperty> Properties;
};

/// Lays the entries out as pi/image.h describes. Their names are distinct.
std::string writeImage(std::vector<ImageEntry> Entries);

/// The bytes of `Values`.
template <class T>
llvm::StringRef asBytes(llvm::ArrayRef<T> Values) {
  return {reinterpret_cast<const char*>(Values.data()), Values.size() * sizeof(T)};
}

} // namespace pisycl
