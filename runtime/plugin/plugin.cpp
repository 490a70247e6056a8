// Checked calls and queries.
#include "plugin/plugin.hpp"

#include "support/error.hpp"
#include "trace/describe.hpp"

#include <algorithm>
#include <sstream>

namespace sycl::detail {
namespace {

/// `query` takes the three last arguments of an info entry.
template <class Container, class Query>
Container query_list(Query query) {
  constexpr auto element_size = sizeof(typename Container::value_type);
  std::size_t size = 0;
  query(std::size_t{0}, nullptr, &size);
  Container values(size / element_size, {});
  query(values.size() * element_size, values.data(), nullptr);
  return values;
}

template <class Query>
std::string query_text(Query query) {
  auto text = query_list<std::string>(query);
  text.resize(std::min(text.find('\0'), text.size()));
  return text;
}

template <class Query>
std::uint64_t query_number(Query query) {
  std::uint64_t number = 0;
  query(sizeof number, &number, nullptr);
  return number;
}

/// `query` gives a result, and a failure counts as no answer.
template <class Query>
std::string query_optional(Query query) {
  std::size_t size = 0;
  if (query(std::size_t{0}, nullptr, &size) != PI_SUCCESS) return {};
  std::string bytes(size, '\0');
  return query(size, bytes.data(), nullptr) == PI_SUCCESS ? bytes : std::string();
}

template <class Query>
std::vector<std::string> query_names(char separator, Query query) {
  std::vector<std::string> names;
  std::istringstream text(query_optional(query).c_str());
  for (std::string name; std::getline(text, name, separator);)
    if (!name.empty()) names.push_back(name);
  return names;
}

/// `query` takes the three last arguments of an entry such as piDevicesGet.
template <class Handle, class Query>
std::vector<Handle> query_handles(Query query) {
  std::uint32_t count = 0;
  query(0U, nullptr, &count);
  std::vector<Handle> handles(count);
  if (count != 0) query(count, handles.data(), &count);
  return handles;
}

} // namespace

std::string plugin::last_error() const {
  if (is_torn_down()) return "the plugin has been shut down";
  const char* message = nullptr;
  std::int32_t native_code = 0;
  table_.piPluginGetLastError(&message, &native_code);
  return message && *message ? message : "the plugin gives no reason";
}

bool plugin::offers(std::string_view entry) const {
  return std::ranges::count(unsupported_, entry) == 0;
}

void plugin::throw_failure(pi_result result, const char* entry) const {
  const char* ignored = nullptr;
  std::int32_t native_code = 0;
  if (offers(entry)) table_.piPluginGetLastError(&ignored, &native_code);
  throw plugin_failure(errc_of(result),
                       concat(offers(entry) ? last_error() : "the plugin does not offer this", " (",
                              backend_, ": ", entry, " gave ", describe(result), ')'),
                       backend_ == "opencl" ? native_code : 0);
}

std::string plugin::text(pi_platform platform, pi_platform_info name) const {
  return query_text([&](auto... result) { piPlatformGetInfo(platform, name, result...); });
}

std::string plugin::text(pi_device device, pi_device_info name) const {
  return query_text([&](auto... result) { piDeviceGetInfo(device, name, result...); });
}

std::uint64_t plugin::number(pi_device device, pi_device_info name) const {
  return query_number([&](auto... result) { piDeviceGetInfo(device, name, result...); });
}

std::vector<std::uint64_t> plugin::numbers(pi_device device, pi_device_info name) const {
  return query_list<std::vector<std::uint64_t>>(
      [&](auto... result) { piDeviceGetInfo(device, name, result...); });
}

std::uint64_t plugin::number(pi_kernel kernel, pi_kernel_group_info name) const {
  return query_number([&](auto... result) { piKernelGetGroupInfo(kernel, name, result...); });
}

std::uint64_t plugin::number(pi_event event, pi_event_info name) const {
  return query_number([&](auto... result) { piEventGetInfo(event, name, result...); });
}

std::uint64_t plugin::number(pi_event event, pi_profiling_info name) const {
  return query_number([&](auto... result) { piEventGetProfilingInfo(event, name, result...); });
}

std::vector<std::string> plugin::extensions(pi_platform platform) const {
  return query_names(' ', [&](auto... result) {
    return table_.piPlatformGetInfo(platform, PI_PLATFORM_INFO_EXTENSIONS, result...);
  });
}

std::vector<std::string> plugin::extensions(pi_device device) const {
  return query_names(' ', [&](auto... result) {
    return table_.piDeviceGetInfo(device, PI_DEVICE_INFO_EXTENSIONS, result...);
  });
}

std::vector<std::string> plugin::kernel_names(pi_program program) const {
  return query_names(';', [&](auto... result) {
    return table_.piProgramGetInfo(program, PI_PROGRAM_INFO_KERNEL_NAMES, result...);
  });
}

std::string plugin::binary(pi_program program) const {
  return query_optional([&](auto... result) {
    return table_.piProgramGetInfo(program, PI_PROGRAM_INFO_BINARY, result...);
  });
}

std::vector<pi_device> plugin::devices(pi_context context) const {
  return query_handles<pi_device>([&](auto... list) { piextContextGetDevices(context, list...); });
}

std::vector<pi_platform> plugin::platforms() const {
  return query_handles<pi_platform>([&](auto... list) { piPlatformsGet(list...); });
}

std::vector<pi_device> plugin::devices(pi_platform platform) const {
  return query_handles<pi_device>([&](auto... list) { piDevicesGet(platform, list...); });
}

std::uint64_t plugin::partitions(pi_device device) const {
  return offers("piDevicePartition") ? number(device, PI_DEVICE_INFO_PARTITIONS) : 0;
}

pi_partition plugin::next_domain(pi_device device) const {
  const std::uint64_t domains = partitions(device) & ~std::uint64_t{PI_PARTITION_NUMA - 1};
  return static_cast<pi_partition>(domains & -domains);
}

std::vector<pi_device> plugin::partition(pi_device device, pi_partition by,
                                         std::span<const std::uint64_t> counts) const {
  return query_handles<pi_device>([&](auto... list) {
    piDevicePartition(device, by, static_cast<std::uint32_t>(counts.size()), counts.data(),
                      list...);
  });
}

} // namespace sycl::detail
