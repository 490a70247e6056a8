#include "trace/describe.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <initializer_list>
#include <span>

namespace sycl::detail {
namespace {

struct enumerator {
  const char* name;
  std::uint64_t value;
};
using enumeration = std::initializer_list<enumerator>;
#define PISYCL_NAMED(name, value) {#name, value},

std::string name_in(enumeration names, std::uint64_t value) {
  const auto found = std::ranges::find(names, value, &enumerator::value);
  return found == names.end() ? concat(value) : found->name;
}

std::string bits_in(enumeration names, std::uint64_t value) {
  std::string text;
  for (std::uint64_t bit = 1; bit != 0; bit <<= 1)
    if (value & bit) text += concat(text.empty() ? "" : " | ", name_in(names, bit));
  return text.empty() ? name_in(names, 0) : text;
}

template <class Values>
std::string list_of(const Values& values) {
  std::string text;
  for (const auto& value : values) text += concat(text.empty() ? "" : ", ", describe(value));
  return concat('[', text, ']');
}

std::uint64_t number_in(pi_bytes answer) {
  std::uint64_t number = 0;
  std::memcpy(&number, answer.data, std::min(answer.size, sizeof number));
  return number;
}

std::string text_in(pi_bytes answer) {
  return describe(std::string(static_cast<const char*>(answer.data),
                              strnlen(static_cast<const char*>(answer.data), answer.size))
                      .c_str());
}

} // namespace

std::string describe(std::uint64_t number) { return concat(number); }
std::string describe(std::uint32_t number) { return concat(number); }
std::string describe(std::int32_t number) { return concat(number); }
std::string describe(const char* text) { return text ? concat('"', text, '"') : "nullptr"; }

std::string describe(const void* pointer) {
  char text[32];
  std::snprintf(text, sizeof text, "%p", pointer);
  return pointer ? text : "nullptr";
}

#define PISYCL_DESCRIBE_ENUM(type, list)                                                           \
  std::string describe(type value) { return name_in({list(PISYCL_NAMED)}, value); }
PISYCL_DESCRIBE_ENUM(pi_result, PI_RESULTS)
PISYCL_DESCRIBE_ENUM(pi_platform_info, PI_PLATFORM_INFOS)
PISYCL_DESCRIBE_ENUM(pi_device_info, PI_DEVICE_INFOS)
PISYCL_DESCRIBE_ENUM(pi_partition, PI_PARTITIONS)
PISYCL_DESCRIBE_ENUM(pi_event_info, PI_EVENT_INFOS)
PISYCL_DESCRIBE_ENUM(pi_profiling_info, PI_PROFILING_INFOS)
PISYCL_DESCRIBE_ENUM(pi_kernel_group_info, PI_KERNEL_GROUP_INFOS)
PISYCL_DESCRIBE_ENUM(pi_program_info, PI_PROGRAM_INFOS)
PISYCL_DESCRIBE_ENUM(pi_program_state, PI_PROGRAM_STATES)
PISYCL_DESCRIBE_ENUM(pi_argument_kind, PI_ARGUMENT_KINDS)
PISYCL_DESCRIBE_ENUM(pi_native_kind, PI_NATIVE_KINDS)

std::string describe(pi_queue_flags value) {
  return bits_in({PI_QUEUE_FLAGS(PISYCL_NAMED)}, value);
}

std::string describe(const pi_launch* launch) {
  if (!launch) return "nullptr";
  return concat("{ global_size: ", list_of(launch->global_size),
                ", local_size: ", list_of(launch->local_size),
                ", local_memory_size: ", launch->local_memory_size,
                ", args: ", list_of(std::span(launch->args, launch->args ? launch->num_args : 0)),
                launch->arg_kinds
                    ? ", arg_kinds: " + list_of(std::span(launch->arg_kinds, launch->num_args))
                    : "",
                " }");
}

std::string describe(const pi_rect_copy* copy) {
  if (!copy) return "nullptr";
  return concat(
      "{ destination: ", describe(copy->destination),
      ", destination_row_pitch: ", copy->destination_row_pitch,
      ", destination_slice_pitch: ", copy->destination_slice_pitch,
      ", source: ", describe(copy->source), ", source_row_pitch: ", copy->source_row_pitch,
      ", source_slice_pitch: ", copy->source_slice_pitch, ", size: ", list_of(copy->size), " }");
}

std::string describe(const pi_image_desc* desc) {
  if (!desc) return "nullptr";
  return concat("{ dimensions: ", desc->dimensions, ", extent: ", list_of(desc->extent),
                ", kind: ", name_in({PI_CHANNEL_KINDS(PISYCL_NAMED)}, desc->kind),
                ", channel_bits: ", desc->channel_bits, ", row_pitch: ", desc->row_pitch,
                ", slice_pitch: ", desc->slice_pitch, ", is_sampled: ", desc->is_sampled,
                ", addressing: ", name_in({PI_ADDRESSING_MODES(PISYCL_NAMED)}, desc->addressing),
                ", is_normalized: ", desc->is_normalized, ", is_linear: ", desc->is_linear,
                ", is_bgra: ", desc->is_bgra, " }");
}

std::string describe(const pi_usm_allocation& allocation) {
  return concat("{ kind: ", name_in({PI_USM_KINDS(PISYCL_NAMED)}, allocation.kind),
                ", device: ", describe(allocation.device), ", base: ", describe(allocation.base),
                ", size: ", allocation.size, " }");
}

std::string describe(pi_bytes bytes) {
  const std::size_t shown = bytes.data ? std::min<std::size_t>(bytes.size, 64) : 0;
  std::string text = concat(bytes.size, " bytes:");
  for (std::size_t i = 0; i < shown; ++i) {
    char digits[4];
    std::snprintf(digits, sizeof digits, "%s%02x", i % 8 == 0 ? " " : "",
                  static_cast<const unsigned char*>(bytes.data)[i]);
    text += digits;
  }
  return shown < bytes.size ? text + " ..." : text;
}

std::string describe_answer(pi_platform_info, pi_bytes answer) { return text_in(answer); }

std::string describe_answer(pi_device_info name, pi_bytes answer) {
  switch (name) {
  case PI_DEVICE_INFO_TYPE:
    return name_in({PI_DEVICE_TYPES(PISYCL_NAMED)}, number_in(answer));
  case PI_DEVICE_INFO_BINARY_FORMAT:
    return name_in({PI_BINARY_FORMATS(PISYCL_NAMED)}, number_in(answer));
  case PI_DEVICE_INFO_FEATURES:
    return bits_in({PI_DEVICE_FEATURES(PISYCL_NAMED)}, number_in(answer));
  case PI_DEVICE_INFO_PARTITIONS:
    return bits_in({PI_PARTITIONS(PISYCL_NAMED)}, number_in(answer));
  case PI_DEVICE_INFO_NAME:
  case PI_DEVICE_INFO_VENDOR:
  case PI_DEVICE_INFO_VERSION:
  case PI_DEVICE_INFO_DRIVER_VERSION:
  case PI_DEVICE_INFO_ARCHITECTURE:
  case PI_DEVICE_INFO_EXTENSIONS:
  case PI_DEVICE_INFO_PCI_ADDRESS:
  case PI_DEVICE_INFO_WHY_NO_FORMAT:
    return text_in(answer);
  case PI_DEVICE_INFO_MAX_WORK_ITEM_SIZES:
  case PI_DEVICE_INFO_SUB_GROUP_SIZES:
    return list_of(std::span(static_cast<const std::uint64_t*>(answer.data),
                             answer.size / sizeof(std::uint64_t)));
  default:
    return concat(number_in(answer));
  }
}

std::string describe_answer(pi_program_info name, pi_bytes answer) {
  return name == PI_PROGRAM_INFO_BINARY ? describe(answer) : text_in(answer);
}

std::string describe_answer(pi_event_info, pi_bytes answer) {
  return name_in({PI_EVENT_STATUSES(PISYCL_NAMED)}, number_in(answer));
}

std::string describe_answer(pi_profiling_info, pi_bytes answer) {
  return concat(number_in(answer));
}

std::string describe_answer(pi_kernel_group_info, pi_bytes answer) {
  return concat(number_in(answer));
}

} // namespace sycl::detail
