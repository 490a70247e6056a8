#include "trace/call_trace.hpp"

#include "support/text.hpp"
#include "trace/call.hpp"

#include <cstdio>
#include <new>

namespace sycl::detail {
namespace {

std::string elements(const call& made, std::size_t index) {
  const parameter& each = made.entry.parameters[index];
  if (!each.length) return each.describe(made.pointer(index), 0);
  std::string text;
  for (std::uint32_t i = 0; i < made.length(index); ++i)
    text += concat(i == 0 ? "" : ", ", each.describe(made.pointer(index), i));
  return concat('[', text, ']');
}

std::string inputs(const call& made) {
  std::string text;
  for (std::size_t index = 0; const parameter& each : made.entry.parameters) {
    text += concat('\t', each.type, " : ");
    if (each.is_output || (each.length && !made.pointer(index)))
      text += describe(made.pointer(index));
    else
      text += each.length ? elements(made, index) : each.describe(made.arguments[index], 0);
    text += '\n';
    ++index;
  }
  return text;
}

/// For an info query.
pi_bytes answer(const call& made) {
  const auto room = *made.find<std::size_t>("size");
  const auto* size = *made.find<const std::size_t*>("size_ret");
  return {*made.find<const void*>("value"), size ? std::min(*size, room) : room};
}

std::string outputs(const call& made) {
  std::string text;
  for (std::size_t index = 0; const parameter& each : made.entry.parameters) {
    if (each.describe_answer && answer(made).data)
      text += concat("\t[out]void* : ", each.describe_answer(made.arguments[index], answer(made)),
                     '\n');
    if (each.is_output && made.pointer(index))
      text += concat("\t[out]", each.type, " : ", elements(made, index), '\n');
    ++index;
  }
  return text;
}

} // namespace

void trace_call(const call& made, pi_result result) noexcept {
  try {
    write_record(concat("---> ", made.entry.name, "(\n", inputs(made), ") ---> \tpi_result : ",
                        describe(result), '\n', result == PI_SUCCESS ? outputs(made) : "", '\n'));
  } catch (const std::bad_alloc&) {
    // Best effort: the program goes on without this record.
  }
}

void write_record(std::string_view record) noexcept {
  std::fwrite(record.data(), 1, record.size(), stdout);
  std::fflush(stdout);
}

} // namespace sycl::detail
