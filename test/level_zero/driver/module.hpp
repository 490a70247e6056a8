#pragma once

#include "object.hpp"
#include "program.hpp"

namespace ze_test {

struct device_module final : object {
  static constexpr const char* noun = "module";
  bool is_linked() const { return summary.imports.empty() || built; }

  device* target = nullptr;
  module_code code;
  spirv_summary summary;
  /// Null until its imports are resolved.
  program built;
  /// The other modules whose code it calls, directly or not.
  std::vector<std::weak_ptr<device_module>> providers;
  /// Made when it is first asked for.
  std::string native;
};

/// Answers a query for a size and that many bytes.
inline void copy_out(std::string_view bytes, size_t* size, void* out) {
  require_pointer(size);
  if (out && *size != 0)
    *size = bytes.copy(static_cast<char*>(out), *size);
  else
    *size = bytes.size();
}

inline void copy_text_out(const std::string& text, size_t* size, char* out) {
  copy_out({text.c_str(), text.size() + 1}, size, out);
}

} // namespace ze_test
