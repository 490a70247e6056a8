#include "gpu/staging.hpp"

#include "gpu/device.hpp"

#include <bit>
#include <cstring>

namespace pi::gpu {
namespace {

constexpr std::size_t tray_size = std::size_t{1} << 20;
constexpr std::size_t max_threads = 8;
/// Pinning the trays has a cost, which a program that copies less than this is spared.
constexpr std::size_t worthwhile_bytes = std::size_t{64} << 20;

} // namespace

struct staging::job {
  struct piece {
    std::size_t offset;
    std::size_t size; ///< 0 once all are taken.
  };
  piece take() {
    const std::size_t offset = next.fetch_add(piece_size, std::memory_order_relaxed);
    return {offset, offset < size ? std::min(piece_size, size - offset) : 0};
  }

  std::byte* destination;
  const std::byte* source;
  std::size_t size;
  /// The bus is idle until the first pieces are in their trays, so a short copy has small ones.
  std::size_t piece_size =
      std::clamp(std::bit_floor(size / (4 * max_threads)), tray_size / 4, tray_size);
  std::atomic<std::size_t> next = 0;
};

staging::~staging() {
  for (const tray& each : trays_) driver::destroy(each.stream);
  if (pinned_) driver::release(PI_USM_HOST, pinned_);
}

bool staging::prepare() {
  static const std::size_t threads =
      std::min<std::size_t>(std::thread::hardware_concurrency(), max_threads);
  if (threads < 2) return false;
  if (!pinned_) pinned_ = driver::allocate(PI_USM_HOST, 2 * threads * tray_size);
  while (pinned_ && trays_.size() < 2 * threads)
    trays_.push_back(
        {static_cast<std::byte*>(pinned_) + trays_.size() * tray_size, driver::create_stream()});
  if (pinned_ && !crew_) crew_.emplace(threads);
  return pinned_ != nullptr;
}

void staging::send(job& work, const tray* pair) {
  for (int turn = 0;; turn ^= 1) {
    const tray& own = pair[turn];
    driver::synchronize(own.stream);
    const auto [offset, size] = work.take();
    if (size == 0) return driver::synchronize(pair[turn ^ 1].stream);
    std::memcpy(own.memory, work.source + offset, size);
    driver::copy(own.stream, work.destination + offset, own.memory, size);
  }
}

void staging::fetch(job& work, const tray* pair) {
  const auto request = [&](const tray& own) {
    const job::piece part = work.take();
    if (part.size != 0) driver::copy(own.stream, own.memory, work.source + part.offset, part.size);
    return part;
  };
  job::piece now = request(pair[0]);
  for (int turn = 0; now.size != 0; turn ^= 1) {
    const job::piece next = request(pair[turn ^ 1]);
    driver::synchronize(pair[turn].stream);
    std::memcpy(work.destination + now.offset, pair[turn].memory, now.size);
    now = next;
  }
}

bool staging::copy(driver::stream after, void* destination, const void* source, std::size_t size,
                   bool is_to_device) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || !driver::would_stage(is_to_device ? source : destination)) return false;
  if (left_to_driver_ + size <= worthwhile_bytes) {
    left_to_driver_ += size;
    return false;
  }
  if (!prepare()) return false;
  driver::synchronize(after);

  job work{static_cast<std::byte*>(destination), static_cast<const std::byte*>(source), size};
  crew_->run([&](std::size_t thread) {
    const auto current = device_.make_current();
    (is_to_device ? send : fetch)(work, &trays_[2 * thread]);
  });
  return true;
}

} // namespace pi::gpu
