#include "usm_pool.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

namespace pi::common {
namespace {

constexpr std::size_t min_alignment = 64;
constexpr std::size_t min_blocks_per_slab = 8;

constexpr std::size_t round_up(std::size_t value, std::size_t power_of_two) {
  return (value + power_of_two - 1) & ~(power_of_two - 1);
}

struct size_class {
  std::size_t index;
  std::size_t block_size;
};

/// Steps of 64 bytes up to 512, then four steps to each doubling. Rounding to a step keeps a size
/// a multiple of any power of two that divided it, so blocks are as aligned as their requests.
constexpr size_class class_of(std::size_t size) {
  const std::size_t step_bits = std::bit_width((size - 1) | 256) - 3;
  const std::size_t steps = ((size - 1) >> step_bits) + 1;
  return {(step_bits - 6) * 4 + steps - 1, steps << step_bits};
}

/// All pools of the plugin, since those of several kinds and contexts draw on the same memory.
struct pool_registry {
  std::mutex mutex;
  std::vector<usm_pool*> pools;
};

pool_registry& registry() {
  static auto* const instance = new pool_registry; // Pools may outlive static destructors.
  return *instance;
}

} // namespace

usm_pool::usm_pool(std::unique_ptr<memory_source> source, pool_options options)
    : source_(std::move(source)), options_(options) {
  static_assert(class_of(max_small_size).index + 1 == class_count);
  const std::lock_guard lock(registry().mutex);
  registry().pools.push_back(this);
}

usm_pool::~usm_pool() {
  {
    const std::lock_guard lock(registry().mutex);
    std::erase(registry().pools, this);
  }
  for (const auto& [address, held] : chunks_) source_->release(held.memory, held.size);
  for (const span& cached : cache_) source_->release(cached.memory, cached.size);
}

void* usm_pool::allocate(std::size_t size, std::size_t alignment) {
  alignment = std::max(alignment, min_alignment);
  if (options_.shares_slabs && size <= std::min(max_small_size, options_.max_pooled_size) &&
      alignment <= std::min(options_.source_alignment, max_small_size))
    return allocate_small(size, alignment);
  return allocate_large(size, alignment);
}

void* usm_pool::allocate_small(std::size_t size, std::size_t alignment) {
  const auto [index, block_size] = class_of(round_up(size, alignment));
  std::unique_lock lock(mutex_);
  if (open_slabs_[index].empty()) {
    lock.unlock();
    const std::size_t slab_size =
        std::max(options_.min_slab_size, block_size * min_blocks_per_slab);
    const auto memory = acquire(slab_size);
    if (!memory) return allocate_large(size, alignment); // The block alone may still fit.
    lock.lock();
    open(add_chunk(*memory, alignment, block_size, slab_size / block_size, index));
  }
  chunk& slab = *open_slabs_[index].back();
  if (slab.free_blocks.size() == 1) close(slab);
  return take_block(slab, size);
}

void* usm_pool::allocate_large(std::size_t size, std::size_t alignment) {
  constexpr std::size_t beyond_any_memory = std::numeric_limits<std::size_t>::max() / 4;
  if (size > beyond_any_memory || alignment > beyond_any_memory) return nullptr;
  const std::size_t padding = alignment - std::min(alignment, options_.source_alignment);
  const auto memory = acquire(round_up(size + padding, options_.source_alignment));
  if (!memory) return nullptr;
  const std::lock_guard lock(mutex_);
  return take_block(add_chunk(*memory, alignment, size, 1, no_class), size);
}

std::optional<usm_pool::span> usm_pool::acquire(std::size_t size) {
  {
    const std::lock_guard lock(mutex_);
    const auto fit = cache_by_size_.lower_bound(size);
    if (fit != cache_by_size_.end() && fit->first - size <= size / 8) {
      const span found = *fit->second;
      cache_.erase(fit->second);
      cache_by_size_.erase(fit);
      cached_bytes_ -= found.size;
      return found;
    }
  }
  if (void* memory = source_->allocate(size)) return span{memory, size};
  {
    const std::lock_guard lock(registry().mutex);
    for (usm_pool* pool : registry().pools) pool->trim();
  }
  if (void* memory = source_->allocate(size)) return span{memory, size};
  return std::nullopt;
}

bool usm_pool::free(void* pointer) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  std::unique_lock lock(mutex_);
  chunk* const holder = chunk_of(address);
  if (!holder) return false;
  const std::size_t offset = address - holder->first_block;
  const std::size_t index = offset / holder->block_size;
  if (offset % holder->block_size != 0 || holder->live_sizes[index] == 0) return false;
  holder->live_sizes[index] = 0;
  holder->free_blocks.push_back(static_cast<std::uint32_t>(index));

  if (holder->size_class != no_class) {
    if (holder->free_blocks.size() == 1) open(*holder);
    // The last open slab of a class stays, so that a loop of allocate and free ends here.
    const bool is_last = open_slabs_[holder->size_class].size() == 1 && options_.capacity != 0;
    if (!holder->is_unused() || is_last) return true;
  }
  const bool is_pooled =
      holder->size_class != no_class || holder->block_size <= options_.max_pooled_size;
  const span unused = remove(*holder);
  // A chunk that can never be kept evicts no other.
  if (is_pooled && unused.size <= options_.cache_limit &&
      (cache_.size() < options_.capacity ||
       cache_by_size_.count(unused.size) < options_.capacity)) {
    cache(unused);
    shrink_cache(options_.cache_limit, lock);
  } else {
    lock.unlock();
    source_->release(unused.memory, unused.size);
  }
  return true;
}

std::optional<usm_pool::block> usm_pool::find(const void* pointer) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  const std::lock_guard lock(mutex_);
  const chunk* const holder = chunk_of(address);
  if (!holder) return std::nullopt;
  const std::size_t offset = address - holder->first_block;
  const std::size_t size = holder->live_sizes[offset / holder->block_size];
  const std::size_t within = offset % holder->block_size;
  if (within >= size) return std::nullopt;
  return block{const_cast<char*>(static_cast<const char*>(pointer)) - within, size};
}

void usm_pool::trim() {
  std::unique_lock lock(mutex_);
  for (const auto& slabs : open_slabs_)
    for (std::size_t i = slabs.size(); i-- > 0;)
      if (slabs[i]->is_unused()) cache(remove(*slabs[i]));
  shrink_cache(0, lock);
}

usm_pool::chunk& usm_pool::add_chunk(span memory, std::size_t alignment, std::size_t block_size,
                                     std::size_t count, std::size_t size_class) {
  const std::uintptr_t first = round_up(reinterpret_cast<std::uintptr_t>(memory.memory), alignment);
  chunk fresh{memory.memory, memory.size, first, block_size, size_class};
  fresh.live_sizes.resize(count);
  fresh.free_blocks.resize(count);
  std::iota(fresh.free_blocks.rbegin(), fresh.free_blocks.rend(), 0);
  return chunks_.emplace(first, std::move(fresh)).first->second;
}

usm_pool::chunk* usm_pool::chunk_of(std::uintptr_t address) {
  const auto holds = [address](const chunk& candidate) {
    return address - candidate.first_block < candidate.block_size * candidate.live_sizes.size();
  };
  if (recent_ && holds(*recent_)) return recent_;
  const auto after = chunks_.upper_bound(address);
  if (after == chunks_.begin() || !holds(std::prev(after)->second)) return nullptr;
  return recent_ = &std::prev(after)->second;
}

void* usm_pool::take_block(chunk& from, std::size_t size) {
  const std::uint32_t index = from.free_blocks.back();
  from.free_blocks.pop_back();
  from.live_sizes[index] = size;
  recent_ = &from;
  const std::size_t padding = from.first_block - reinterpret_cast<std::uintptr_t>(from.memory);
  return static_cast<char*>(from.memory) + padding + index * from.block_size;
}

void usm_pool::open(chunk& slab) {
  auto& slabs = open_slabs_[slab.size_class];
  slab.open_position = slabs.size();
  slabs.push_back(&slab);
}

void usm_pool::close(chunk& slab) {
  auto& slabs = open_slabs_[slab.size_class];
  slabs.back()->open_position = slab.open_position;
  slabs[slab.open_position] = slabs.back();
  slabs.pop_back();
}

usm_pool::span usm_pool::remove(chunk& unused) {
  if (unused.size_class != no_class) close(unused);
  const span memory{unused.memory, unused.size};
  recent_ = nullptr;
  chunks_.erase(std::uintptr_t{unused.first_block});
  return memory;
}

void usm_pool::cache(span unused) {
  cache_by_size_.emplace(unused.size, cache_.insert(cache_.end(), unused));
  cached_bytes_ += unused.size;
}

void usm_pool::shrink_cache(std::size_t limit, std::unique_lock<std::mutex>& lock) {
  while (cached_bytes_ > limit) {
    const span oldest = cache_.front();
    // Equal sizes stand in the order of their insertion, so this search ends at once.
    auto entry = cache_by_size_.lower_bound(oldest.size);
    while (entry->second != cache_.begin()) ++entry;
    cache_by_size_.erase(entry);
    cache_.pop_front();
    cached_bytes_ -= oldest.size;
    lock.unlock(); // A driver may wait for its device here.
    source_->release(oldest.memory, oldest.size);
    lock.lock();
  }
}

} // namespace pi::common
