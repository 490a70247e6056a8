#include "programs/jit_job.hpp"

#include "programs/digest.hpp"
#include "programs/jit_library.hpp"
#include "support/error.hpp"

namespace sycl::detail {
namespace {

// Only loading LLVM tells which file it is, so the key cannot name it. Instead a cached value is
// "<LLVM's path>\0<its stamp>\0<binary>", and is stale once that stamp has changed.

std::string llvm_header(const std::string& llvm_path) {
  return concat(llvm_path, '\0', stamp_of(llvm_path), '\0');
}

std::optional<std::string_view> current_binary(std::string_view value) {
  const std::string header = llvm_header(std::string(value.substr(0, value.find('\0'))));
  if (!value.starts_with(header)) return std::nullopt;
  return value.substr(header.size());
}

} // namespace

jit_job::jit_job(const kernel_source& source)
    : key(digest_of(source.code->hash, source.code->required_sub_group_size, source.shape)),
      source_(source) {
  for (const std::string& binary : source.code->binaries)
    modules_.push_back({binary.data(), binary.size()});
  for (const auto& [name, value] : source.constants) {
    key = digest_of(key, name, value);
    constants_.push_back({name.c_str(), {value.data(), value.size()}});
  }
  const auto& [x, y, z] = source.shape.local_size;
  request = {.modules = modules_.data(),
             .num_modules = modules_.size(),
             .kernel = source.code->entry.c_str(),
             .architecture = "",
             .has_groups = source.shape.has_groups,
             .local_size = {x, y, z},
             .options = source.options.c_str(),
             .constants = constants_.data(),
             .num_constants = constants_.size(),
             .sub_group_size = static_cast<std::uint32_t>(source.code->required_sub_group_size),
             .is_small = source.shape.is_small};
}

bool jit_job::run(const char* function, bool may_compile, std::string_view backend,
                  const std::function<std::string(std::string_view, bool)>& use) {
  const disk_cache& cache = source_.cache;
  const digest name =
      digest_of(key, function, request.format, request.architecture, source_.options,
                stamp_of(jit_path()), std::string_view(PISYCL_VERSION));
  if (const auto value = cache.load(name)) {
    if (const auto binary = current_binary(*value)) {
      use(*binary, false);
      return true;
    }
  }
  if (!may_compile) return false;

  const jit_result result = call_jit(function, request);
  if (!result.succeeded)
    throw_error(errc::build, "cannot build ", source_.code->description, " for the ", backend,
                " device: ", result.output);
  cache.store(name, llvm_header(result.llvm_path) + use(result.output, cache.is_enabled()));
  return true;
}

} // namespace sycl::detail
