#include "subject.hpp"

#include <pi/elf.h>

#include <dlfcn.h>
#include <fstream>
#include <sstream>

void PrintTo(pi_result result, std::ostream* out) {
#define NAME(name, value)                                                                          \
  if (result == (name)) *out << #name << ' ';
  PI_RESULTS(NAME)
  *out << '(' << static_cast<int>(result) << ')';
}

namespace conformance {
namespace {

void initialize(const std::filesystem::path& file) {
  const auto init = reinterpret_cast<decltype(&piPluginInit)>(load_symbol(file, "piPluginInit"));
  pi_plugin plugin{PI_VERSION_MAJOR, PI_VERSION_MINOR, sizeof plugin.table};
  if (init(&plugin) != PI_SUCCESS || plugin.plugin_major != PI_VERSION_MAJOR)
    throw std::runtime_error("piPluginInit does not accept PI version " +
                             std::to_string(PI_VERSION_MAJOR));
  if (!plugin.backend || !*plugin.backend) throw std::runtime_error("the plugin names no backend");
  pi = plugin.table;

  std::string lacking;
#define PI_ENTRY(name, need, ...)                                                                  \
  if (!pi.name && std::string_view(#need) == "REQUIRED") lacking += " " #name;
#include <pi/entry_points.def>
  if (!lacking.empty()) throw std::runtime_error("the plugin lacks required entries:" + lacking);
}

template <class Handle, class... Owner>
std::vector<Handle> list(pi_result (*query)(Owner..., std::uint32_t, Handle*, std::uint32_t*),
                         const char* entry, Owner... owner) {
  std::uint32_t count = 0;
  check(query(owner..., 0, nullptr, &count), entry);
  std::vector<Handle> handles(count);
  if (count != 0) check(query(owner..., count, handles.data(), &count), entry);
  return handles;
}

} // namespace

pi_function_table pi;
std::vector<test_device> devices;

void load_plugin(const std::string& name_or_path) {
  const bool is_path = name_or_path.find_first_of("/.") != std::string::npos;
  std::string name = name_or_path;
  for (char& letter : name)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  initialize(is_path ? std::filesystem::absolute(name_or_path)
                     : library_folder() / ("libpi_" + name + ".so"));
  for (const pi_platform platform : list<pi_platform>(pi.piPlatformsGet, "piPlatformsGet"))
    for (const pi_device device :
         list<pi_device, pi_platform>(pi.piDevicesGet, "piDevicesGet", platform))
      devices.push_back({platform, device, devices.size()});
  if (devices.empty()) throw std::runtime_error("the plugin has no device");
}

std::string last_error() {
  const char* message = nullptr;
  std::int32_t native_code = 0;
  pi.piPluginGetLastError(&message, &native_code);
  return message ? message : "";
}

void check(pi_result result, const char* entry) {
  if (result == PI_SUCCESS) return;
  std::ostringstream text;
  text << entry << " gave ";
  PrintTo(result, &text);
  throw std::runtime_error(text.str() + ": " + last_error());
}

std::filesystem::path library_folder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib";
}

void* load_symbol(const std::filesystem::path& library, const char* name, bool is_isolated) {
  char start[4096];
  const std::size_t size = std::filesystem::file_size(library);
  if (!pi_elf_is_complete(start, std::ifstream(library).read(start, sizeof start).gcount(), size))
    throw std::runtime_error(library.string() + " is damaged, or is not a 64-bit shared library");
  void* const handle = dlmopen(is_isolated ? LM_ID_NEWLM : LM_ID_BASE, library.c_str(), RTLD_NOW);
  void* const symbol = handle ? dlsym(handle, name) : nullptr;
  if (!symbol) throw std::runtime_error(dlerror());
  return symbol;
}

} // namespace conformance
