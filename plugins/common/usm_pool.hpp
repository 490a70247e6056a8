#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

namespace pi::common {

/// Where a pool gets its memory. Called from any thread.
struct memory_source {
  virtual ~memory_source() = default;
  /// Gives null if memory is exhausted, and throws on any other failure.
  virtual void* allocate(std::size_t size) = 0;
  virtual void release(void* memory, std::size_t size) noexcept = 0;
};

struct pool_options {
  /// Of everything the source returns: a power of two, at least 64.
  std::size_t source_alignment;
  /// The most bytes of wholly unused chunks to keep, beside one slab of each size class.
  std::size_t cache_limit;
  /// A larger block has a chunk to itself, which goes back to the source when the block is freed.
  std::size_t max_pooled_size = SIZE_MAX;
  /// The most unused chunks of one size to keep. With 0, no unused slab stays either.
  std::size_t capacity = SIZE_MAX;
  std::size_t min_slab_size = std::size_t{256} << 10;
  /// If not, each block has a chunk to itself.
  bool shares_slabs = true;
};

/// Recycles the memory of one source. It never touches that memory, so it suits device memory too.
/// Thread-safe. Destroying it releases all its memory, in use or not.
class usm_pool {
public:
  struct block {
    void* base;
    std::size_t size; ///< As asked for.
  };

  /// Blocks up to this size share slabs.
  static constexpr std::size_t max_small_size = std::size_t{256} << 10;

  usm_pool(std::unique_ptr<memory_source> source, pool_options options);
  usm_pool(const usm_pool&) = delete;
  usm_pool& operator=(const usm_pool&) = delete;
  ~usm_pool();

  /// `size` is positive, and `alignment` a power of two or 0; the result is aligned to at least 64.
  /// Gives null if the source is exhausted even after all pools gave back their unused memory.
  void* allocate(std::size_t size, std::size_t alignment);
  /// Does nothing and gives false unless `pointer` is the start of a live block.
  bool free(void* pointer);
  /// The live block that holds `pointer`.
  std::optional<block> find(const void* pointer);
  /// Releases every chunk that has no live block.
  void trim();

private:
  static constexpr std::size_t class_count = 44;
  static constexpr std::size_t no_class = class_count;

  /// One allocation of the source, cut into equal blocks. A large block has a chunk to itself.
  struct chunk {
    void* memory;
    std::size_t size;
    std::uintptr_t first_block;
    std::size_t block_size;
    std::size_t size_class;
    std::vector<std::size_t> live_sizes; ///< By block; 0 if it is free.
    std::vector<std::uint32_t> free_blocks;
    std::size_t open_position; ///< In `open_slabs_`, while it has a free block.

    bool is_unused() const { return free_blocks.size() == live_sizes.size(); }
  };
  struct span {
    void* memory;
    std::size_t size;
  };

  void* allocate_small(std::size_t size, std::size_t alignment);
  void* allocate_large(std::size_t size, std::size_t alignment);
  std::optional<span> acquire(std::size_t size);

  // These need the lock.
  chunk& add_chunk(span memory, std::size_t alignment, std::size_t block_size, std::size_t count,
                   std::size_t size_class);
  chunk* chunk_of(std::uintptr_t address);
  void* take_block(chunk& from, std::size_t size);
  void open(chunk& slab);
  void close(chunk& slab);
  span remove(chunk& unused);
  void cache(span unused);
  void shrink_cache(std::size_t limit, std::unique_lock<std::mutex>& lock);

  std::unique_ptr<memory_source> source_;
  pool_options options_;
  std::mutex mutex_;
  std::map<std::uintptr_t, chunk> chunks_; ///< By first block.
  chunk* recent_ = nullptr;
  std::array<std::vector<chunk*>, class_count> open_slabs_;
  std::list<span> cache_; ///< Oldest first.
  std::multimap<std::size_t, std::list<span>::iterator> cache_by_size_;
  std::size_t cached_bytes_ = 0;
};

} // namespace pi::common
