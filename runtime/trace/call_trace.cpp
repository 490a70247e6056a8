#include "trace/call_trace.hpp"

#include "plugin/layer_slots.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cstdio>
#include <new>
#include <span>

namespace sycl::detail {
namespace {

/// One parameter of an entry point, with its type erased.
struct parameter {
  bool is_output;
  const char* type;
  std::string_view name;
  /// For an array, the name of the parameter that holds its length.
  const char* length;
  /// Describes one element of an array of the parameter's type.
  std::string (*describe)(const void* values, std::size_t index);
  /// Not null if the parameter names an info query.
  std::string (*describe_answer)(const void* name, pi_bytes answer);
};

template <class T>
constexpr parameter parameter_of(bool is_output, const char* type, const char* name,
                                 const char* length) {
  parameter result{is_output, type, name, length, [](const void* values, std::size_t index) {
                     return describe(static_cast<const T*>(values)[index]);
                   }};
  if constexpr (requires(T query) { describe_answer(query, pi_bytes{}); })
    result.describe_answer = [](const void* query, pi_bytes answer) {
      return describe_answer(*static_cast<const T*>(query), answer);
    };
  return result;
}

struct entry_point {
  const char* name;
  std::span<const parameter> parameters;
};

namespace entry {
#define PI_ENTRY(name, need, ...)                                                                  \
  constexpr parameter name##_parameters[] = {__VA_ARGS__};                                         \
  constexpr entry_point name{#name, name##_parameters};
#define PI_IN(type, name) parameter_of<type>(false, #type, #name, nullptr)
#define PI_IN_ARRAY(type, name, count) parameter_of<type>(false, "const " #type "*", #name, #count)
#define PI_OUT(type, name) parameter_of<type>(true, #type "*", #name, nullptr)
#define PI_OUT_ARRAY(type, name, count) parameter_of<type>(true, #type "*", #name, #count)
#include <pi/entry_points.def>
} // namespace entry

/// One call, as the addresses of its arguments.
struct call {
  const entry_point& entry;
  const void* const* arguments;

  /// Null if the entry has no such parameter.
  template <class T>
  const T* find(std::string_view name) const {
    const auto found = std::ranges::find(entry.parameters, name, &parameter::name);
    return found == entry.parameters.end()
               ? nullptr
               : static_cast<const T*>(arguments[found - entry.parameters.begin()]);
  }

  /// For an array or an output.
  const void* pointer(std::size_t index) const {
    return *static_cast<const void* const*>(arguments[index]);
  }

  std::string elements(std::size_t index) const {
    const parameter& each = entry.parameters[index];
    if (!each.length) return each.describe(pointer(index), 0);
    std::uint32_t length = *find<std::uint32_t>(each.length);
    if (const auto* count = find<const std::uint32_t*>("count"); each.is_output && count && *count)
      length = std::min(length, **count);
    std::string text;
    for (std::uint32_t i = 0; i < length; ++i)
      text += concat(i == 0 ? "" : ", ", each.describe(pointer(index), i));
    return concat('[', text, ']');
  }

  std::string inputs() const {
    std::string text;
    for (std::size_t index = 0; const parameter& each : entry.parameters) {
      text += concat('\t', each.type, " : ");
      if (each.is_output || (each.length && !pointer(index)))
        text += describe(pointer(index));
      else
        text += each.length ? elements(index) : each.describe(arguments[index], 0);
      text += '\n';
      ++index;
    }
    return text;
  }

  std::string outputs() const {
    std::string text;
    for (std::size_t index = 0; const parameter& each : entry.parameters) {
      if (each.describe_answer && answer().data)
        text += concat("\t[out]void* : ", each.describe_answer(arguments[index], answer()), '\n');
      if (each.is_output && pointer(index))
        text += concat("\t[out]", each.type, " : ", elements(index), '\n');
      ++index;
    }
    return text;
  }

  /// For an info query.
  pi_bytes answer() const {
    const auto room = *find<std::size_t>("size");
    const auto* size = *find<const std::size_t*>("size_ret");
    return {*find<const void*>("value"), size ? std::min(*size, room) : room};
  }
};

/// The record is written after the call, because a lock held over a call that waits would stop the
/// thread that it waits for.
void print(const call& made, pi_result result) noexcept {
  try {
    write_record(concat("---> ", made.entry.name, "(\n", made.inputs(), ") ---> \tpi_result : ",
                        describe(result), '\n', result == PI_SUCCESS ? made.outputs() : "", '\n'));
  } catch (const std::bad_alloc&) {
    // Best effort: the program goes on without this record.
  }
}

template <class... Args>
[[gnu::noinline]] pi_result traced(const entry_point& entry, pi_result (*function)(Args...),
                                   Args... args) {
  const pi_result result = function(args...);
  const void* const arguments[] = {&args...};
  print({entry, arguments}, result);
  return result;
}

template <int Slot, auto Member, const entry_point& Entry, class... Args>
pi_result wrapper(Args... args) {
  return traced(Entry, wrapped_tables[Slot].*Member, args...);
}

} // namespace

pi_function_table tracing_table(int slot) {
  pi_function_table table;
  with_constant_slot(slot, [&]<int Slot>() {
#define PI_ENTRY(name, need, ...) table.name = wrapper<Slot, &pi_function_table::name, entry::name>;
#include <pi/entry_points.def>
  });
  return table;
}

void write_record(std::string_view record) noexcept {
  std::fwrite(record.data(), 1, record.size(), stdout);
  std::fflush(stdout);
}

} // namespace sycl::detail
