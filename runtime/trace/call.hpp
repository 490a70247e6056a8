// The entry points as data, so that a layer is written once for all of them.
#pragma once

#include "trace/describe.hpp"

#include <algorithm>
#include <span>
#include <string_view>
#include <type_traits>

namespace sycl::detail {

template <class T, class... Candidates>
inline constexpr bool is_one_of = (std::is_same_v<T, Candidates> || ...);

/// One parameter of an entry point, with its type erased.
struct parameter {
  bool is_output;
  const char* type;
  std::string_view name;
  /// For an array, the name of the parameter that holds its length.
  const char* length;
  /// The type of one value if that is a handle, as in "pi_queue". Otherwise empty.
  std::string_view handle_type;
  /// It is an input that points to text or to a structure.
  bool is_reference;
  /// Describes one element of an array of the parameter's type.
  std::string (*describe)(const void* values, std::size_t index);
  /// Not null if the parameter names an info query.
  std::string (*describe_answer)(const void* name, pi_bytes answer);
};

template <class T>
constexpr parameter parameter_of(bool is_output, const char* type, const char* value_type,
                                 const char* name, const char* length) {
  constexpr bool is_handle = is_one_of<T, pi_platform, pi_device, pi_context, pi_queue, pi_event,
                                       pi_program, pi_kernel, pi_mem>;
  constexpr bool is_reference =
      std::is_pointer_v<T> && !is_handle && !is_one_of<T, void*, const void*>;
  parameter result{is_output,
                   type,
                   name,
                   length,
                   is_handle ? value_type : "",
                   is_reference && !is_output,
                   [](const void* values, std::size_t index) {
                     return describe(static_cast<const T*>(values)[index]);
                   }};
  if constexpr (requires(T query) { describe_answer(query, pi_bytes{}); })
    result.describe_answer = [](const void* query, pi_bytes answer) {
      return describe_answer(*static_cast<const T*>(query), answer);
    };
  return result;
}

struct entry_point {
  std::string_view name;
  std::span<const parameter> parameters;
};

namespace entry {
#define PI_ENTRY(name, need, ...)                                                                  \
  inline constexpr parameter name##_parameters[] = {__VA_ARGS__};                                  \
  inline constexpr entry_point name{#name, name##_parameters};
#define PI_IN(type, name) parameter_of<type>(false, #type, #type, #name, nullptr)
#define PI_IN_ARRAY(type, name, count)                                                             \
  parameter_of<type>(false, "const " #type "*", #type, #name, #count)
#define PI_OUT(type, name) parameter_of<type>(true, #type "*", #type, #name, nullptr)
#define PI_OUT_ARRAY(type, name, count) parameter_of<type>(true, #type "*", #type, #name, #count)
#include <pi/entry_points.def>
} // namespace entry

/// One call, as the addresses of its arguments.
struct call {
  const entry_point& entry;
  const void* const* arguments;

  bool is(const entry_point& other) const { return &entry == &other; }

  /// Null if the entry has no such parameter.
  template <class T>
  const T* find(std::string_view name) const {
    const auto found = std::ranges::find(entry.parameters, name, &parameter::name);
    return found == entry.parameters.end()
               ? nullptr
               : static_cast<const T*>(arguments[found - entry.parameters.begin()]);
  }

  /// For a parameter that is a pointer, an array or an output.
  const void* pointer(std::size_t index) const {
    return *static_cast<const void* const*>(arguments[index]);
  }

  /// How many values a parameter has. For an output, this holds after a call that succeeded.
  std::uint32_t length(std::size_t index) const {
    const parameter& each = entry.parameters[index];
    if (!each.length) return 1;
    const std::uint32_t room = *find<std::uint32_t>(each.length);
    const auto* count = find<const std::uint32_t*>("count");
    return each.is_output && count && *count ? std::min(room, **count) : room;
  }
};

} // namespace sycl::detail
