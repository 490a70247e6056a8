#pragma once

#include "gpu/crew.hpp"
#include "gpu/driver.hpp"

#include <mutex>

namespace pi::gpu {

class device_context;

/// Large copies between a device and pageable memory. The driver moves those through pinned memory
/// on one thread, which is several times slower than the bus. This does it on several. Thread-safe.
/// It is destroyed with the device current.
class staging {
public:
  static constexpr std::size_t min_size = std::size_t{4} << 20;

  explicit staging(const device_context& device) : device_(device) {}
  staging(const staging&) = delete;
  staging& operator=(const staging&) = delete;
  ~staging();

  /// Copies after the work in `after`, and returns when that is done. Gives false, having done
  /// nothing, if the driver would be as fast. Needs the device current.
  bool copy(driver::stream after, void* destination, const void* source, std::size_t size,
            bool is_to_device);

private:
  /// A piece of pinned memory, and the stream that moves it.
  struct tray {
    std::byte* memory;
    driver::stream stream;
  };
  struct job;

  bool prepare();
  static void send(job& work, const tray* pair);
  static void fetch(job& work, const tray* pair);

  const device_context& device_;
  std::mutex mutex_;
  std::size_t left_to_driver_ = 0; ///< Bytes.
  void* pinned_ = nullptr;
  std::vector<tray> trays_; ///< Two for each thread.
  std::optional<crew> crew_;
};

} // namespace pi::gpu
