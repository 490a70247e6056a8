#include "plugin/discovery.hpp"

#include "support/error.hpp"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <set>

namespace sycl::detail {
namespace {

namespace fs = std::filesystem;

/// The <backend> of libpi_<backend>.so, or "" for a file of any other name.
std::string backend_in_name(const fs::path& file) {
  constexpr std::string_view prefix = "libpi_";
  const std::string stem = file.stem();
  return file.extension() == ".so" && stem.starts_with(prefix)
             ? to_lower(stem.substr(prefix.size()))
             : "";
}

/// The user's come first, so that one of them can replace one of ours.
std::vector<fs::path> plugin_files(const discovery::request& wanted) {
  std::vector<fs::path> files;
  std::error_code ignored;
  for (const fs::path& file : fs::directory_iterator(wanted.folder, ignored))
    if (!backend_in_name(file).empty()) files.push_back(file);
  std::ranges::sort(files, {}, [](const fs::path& file) {
    return std::pair(std::ranges::find(known_backends, backend_in_name(file)), file);
  });
  files.insert(files.begin(), wanted.extra_plugins.begin(), wanted.extra_plugins.end());
  return files;
}

/// One search, which fills in a discovery.
class search {
public:
  search(const discovery::request& wanted, discovery& found) : wanted_(wanted), found_(found) {}

  void run() {
    for (const fs::path& file : plugin_files(wanted_)) {
      try {
        load(file);
      } catch (const exception& failure) {
        note_fault(file, failure.what());
      }
    }
    wanted_.selection.check_backends(names_);
    for (const auto& each : found_.plugins) {
      try {
        add_devices(*each);
      } catch (const exception& failure) {
        warn(concat("the ", each->backend(), " backend does not work: ", failure.what()));
        note_absent(each->backend(), failure.what());
      }
    }
    for (const auto backend : known_backends)
      if (std::ranges::count(names_, backend) == 0)
        note_absent(backend, concat("there is no libpi_", backend, ".so in ", wanted_.folder));
  }

private:
  void load(const fs::path& file) {
    std::error_code unresolved;
    const auto identity = fs::canonical(file, unresolved);
    if (!unresolved && !files_.insert(identity).second) return;
    const auto expected = backend_in_name(file);
    if (!expected.empty() && !wants(expected)) return;

    auto loaded = std::make_unique<plugin>(file, layers{wanted_.trace.calls, wanted_.validate});
    if (!wants(loaded->backend())) return;
    if (wanted_.trace.discovery)
      std::fprintf(stderr,
                   "SYCL_PI_TRACE[basic]: Plugin found and successfully loaded: %s "
                   "[ PluginVersion: %s ]\n",
                   file.filename().c_str(), loaded->version().c_str());
    settle(loaded->backend());
    found_.plugins.push_back(std::move(loaded));
  }

  /// Whether a plugin for `backend` is still of use.
  bool wants(const std::string& backend) {
    if (settled_.contains(backend)) return false;
    if (wanted_.selection.may_select(backend)) return true;
    settle(backend);
    note_absent(backend, concat(wanted_.selection.origin, " filters it out"));
    return false;
  }

  void settle(const std::string& backend) {
    settled_.insert(backend);
    names_.push_back(backend);
  }

  void add_devices(const plugin& owner) {
    // A machine without the driver is no fault, so it gets no warning.
    std::uint32_t count = 0;
    if (owner.table().piPlatformsGet(0, nullptr, &count) == PI_ERROR_DEVICE_NOT_FOUND)
      return note_absent(owner.backend(), owner.last_error());

    std::vector<found_platform> platforms;
    std::uint64_t number = 0;
    for (const auto handle : owner.platforms()) {
      found_platform platform{&owner, handle};
      for (const auto device : owner.devices(handle)) {
        const auto type = static_cast<pi_device_type>(owner.number(device, PI_DEVICE_INFO_TYPE));
        add_if_selected(platform, {device, {owner.backend(), type, number++}});
      }
      if (!platform.devices.empty()) platforms.push_back(std::move(platform));
    }
    if (platforms.empty())
      note_absent(owner.backend(),
                  number == 0 ? "it has no device"
                              : concat(wanted_.selection.origin,
                                       " selects none of its devices (it has ", number, ')'));
    found_.platforms.insert(found_.platforms.end(), platforms.begin(), platforms.end());
  }

  /// Also adds the selected parts of the device, which then count as root devices.
  void add_if_selected(found_platform& platform, found_device device) const {
    if (wanted_.selection.selects(device.label)) platform.devices.push_back(device);
    if (device.label.sub_path.size() == wanted_.selection.depth()) return;
    const pi_partition domain = platform.owner->next_domain(device.handle);
    if (domain == pi_partition{}) return;
    device.label.sub_path.push_back(0);
    for (const auto part : platform.owner->partition(device.handle, domain)) {
      add_if_selected(platform, {part, device.label});
      ++device.label.sub_path.back();
    }
  }

  void note_fault(const fs::path& file, std::string_view fault) {
    const auto reason = concat("cannot load the plugin ", file.string(), ": ", fault);
    const auto backend = backend_in_name(file);
    warn(reason);
    if (!backend.empty()) names_.push_back(backend);
    note_absent(backend.empty() ? file.string() : backend, reason);
  }

  void note_absent(std::string_view name, const std::string& reason) {
    if (wanted_.trace.discovery)
      std::fputs(
          concat("SYCL_PI_TRACE[basic]: Backend ", name, " is absent: ", reason, '\n').c_str(),
          stderr);
    found_.absent.push_back({std::string(name), reason});
  }

  const discovery::request& wanted_;
  discovery& found_;
  std::set<fs::path> files_;
  /// The backends that are loaded or filtered out.
  std::set<std::string> settled_;
  /// Those, and the ones whose plugin is faulty.
  std::vector<std::string> names_;
};

} // namespace

discovery::discovery(const request& wanted)
    : selection_origin(wanted.selection.origin), trace(wanted.trace) {
  search(wanted, *this).run();
}

std::string discovery::explain_absences() const {
  std::string text;
  if (!selection_origin.empty()) text = concat("\n  ", selection_origin, " is set");
  for (const auto& [name, reason] : absent) text += concat("\n  ", name, ": ", reason);
  return text;
}

} // namespace sycl::detail
