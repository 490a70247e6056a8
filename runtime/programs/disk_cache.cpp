// A value is the file <key>.entry: its checksum, then its bytes. The file "usage" grows by a byte
// for each block that is stored, so its length tells the size of the cache with no lock and no
// scan.
#include "programs/disk_cache.hpp"

#include "programs/digest.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cerrno>
#include <ctime>
#include <dirent.h>
#include <fcntl.h>
#include <filesystem>
#include <memory>
#include <random>
#include <sys/stat.h>
#include <system_error>
#include <unistd.h>
#include <utility>
#include <vector>

namespace sycl::detail {
namespace {

constexpr std::uint64_t block_size = 4096;
/// How finely entries record their last use. A hit within this time writes nothing.
constexpr std::time_t use_resolution_s = 600;

std::uint64_t blocks_of(std::uint64_t size) { return (size + block_size - 1) / block_size; }

bool is_private(const struct stat& status) {
  return status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

std::string last_error() { return std::generic_category().message(errno); }

} // namespace

/// An open file or folder, or nothing. Opening never waits, whatever is at the name.
class disk_cache::file {
public:
  file() = default;
  file(int folder, const std::string& name, int flags)
      : descriptor_(openat(folder, name.c_str(), flags | O_CLOEXEC | O_NONBLOCK, 0600)) {}
  file(file&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  ~file() {
    if (*this) close(descriptor_);
  }

  explicit operator bool() const { return descriptor_ >= 0; }
  int get() const { return descriptor_; }

  file open(const std::string& name, int flags) const {
    return {descriptor_, name, flags | O_NOFOLLOW};
  }
  struct stat status() const {
    struct stat result{};
    fstat(descriptor_, &result);
    return result;
  }
  bool write(std::string_view bytes) const {
    return ::write(descriptor_, bytes.data(), bytes.size()) == std::ssize(bytes);
  }

private:
  int descriptor_ = -1;
};

disk_cache::disk_cache(const std::string& directory, std::uint64_t max_size, bool trace)
    : folder_(directory.empty() ? "" : concat(directory, "/kernels-", geteuid())),
      max_size_(max_size), trace_(trace) {}

/// All else goes through this descriptor, so the folder cannot be swapped after the check.
disk_cache::file disk_cache::open_folder() const {
  file folder(AT_FDCWD, folder_, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
  if (folder && is_private(folder.status())) return folder;
  trace("cannot use the folder (" + (folder ? "another user can write to it" : last_error()) + ")");
  return {};
}

std::optional<std::string> disk_cache::load(const key& name) const {
  if (folder_.empty()) return std::nullopt;
  const file folder = open_folder();
  if (!folder) return std::nullopt;
  const auto file_name = to_text(name) + ".entry";
  const file entry = folder.open(file_name, O_RDONLY);
  if (!entry) {
    trace("miss", file_name);
    return std::nullopt;
  }

  constexpr off_t largest_entry = off_t{1} << 30;
  const struct stat status = entry.status();
  digest checksum{};
  std::string value(std::clamp<off_t>(status.st_size - sizeof checksum, 0, largest_entry), '\0');
  if (!is_private(status) || read(entry.get(), &checksum, sizeof checksum) != sizeof checksum ||
      read(entry.get(), value.data(), value.size()) != std::ssize(value) ||
      checksum != digest_of(name, value)) {
    trace("damaged", file_name);
    return std::nullopt;
  }
  if (std::time(nullptr) - status.st_mtime > use_resolution_s) futimens(entry.get(), nullptr);
  trace("hit", file_name);
  return value;
}

void disk_cache::store(const key& name, std::string_view value) const {
  const std::uint64_t size = sizeof(digest) + value.size();
  if (folder_.empty() || (max_size_ != 0 && size > max_size_)) return;
  std::error_code ignored;
  std::filesystem::create_directories(std::filesystem::path(folder_).parent_path(), ignored);
  mkdir(folder_.c_str(), 0700);
  const file folder = open_folder();
  if (!folder) return;

  // Counted first, so that the draft of a writer that is killed counts too.
  account(folder, size);
  const auto file_name = to_text(name) + ".entry";
  const auto draft_name = concat(std::random_device()(), '-', file_name);
  const file draft = folder.open(draft_name, O_WRONLY | O_CREAT | O_EXCL);
  if (draft && draft.write(bytes_of(digest_of(name, value))) && draft.write(value) &&
      renameat(folder.get(), draft_name.c_str(), folder.get(), file_name.c_str()) == 0)
    return trace("stored", file_name);
  trace("cannot store (" + last_error() + ")", file_name);
  if (draft) unlinkat(folder.get(), draft_name.c_str(), 0);
}

/// Makes room for `size` more bytes.
void disk_cache::account(const file& folder, std::uint64_t size) const {
  const file usage = folder.open("usage", O_WRONLY | O_CREAT | O_APPEND);
  if (!usage) return;
  const std::uint64_t used = usage.status().st_size;
  const std::uint64_t needed = blocks_of(size);
  const std::uint64_t limit = max_size_ / block_size;
  if (max_size_ != 0 && (used == 0 || used + needed > limit)) {
    // Going well below the limit keeps the scans rare.
    const std::uint64_t goal = std::min(limit - limit / 4, limit - std::min(needed, limit));
    if (ftruncate(usage.get(), static_cast<off_t>(evict(folder, goal))) != 0) return;
  }
  usage.write(std::string(needed, '.'));
}

/// Removes the oldest entries until at most `goal` blocks remain, and returns how many do.
std::uint64_t disk_cache::evict(const file& folder, std::uint64_t goal) const {
  struct entry {
    std::pair<std::time_t, long> last_use;
    std::uint64_t blocks;
    std::string name;
  };
  std::vector<entry> entries;
  std::uint64_t total = 0;
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(fdopendir(dup(folder.get())), closedir);
  while (const dirent* item = listing ? readdir(listing.get()) : nullptr) {
    struct stat status{};
    if (!std::string_view(item->d_name).ends_with(".entry") ||
        fstatat(folder.get(), item->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
      continue;
    entries.push_back(
        {{status.st_mtim.tv_sec, status.st_mtim.tv_nsec}, blocks_of(status.st_size), item->d_name});
    total += entries.back().blocks;
  }

  std::ranges::sort(entries, {}, &entry::last_use);
  for (const entry& oldest : entries) {
    if (total <= goal) break;
    unlinkat(folder.get(), oldest.name.c_str(), 0);
    trace("evicted", oldest.name);
    total -= oldest.blocks;
  }
  return total;
}

void disk_cache::trace(std::string_view event, std::string_view name) const {
  if (trace_)
    std::fputs(concat("[Persistent Cache]: ", event, ": ", folder_, '/', name, '\n').c_str(),
               stderr);
}

} // namespace sycl::detail
