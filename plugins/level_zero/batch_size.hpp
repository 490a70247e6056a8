#pragma once

#include <algorithm>
#include <cstdint>

namespace pi::ze {

/// How many commands a list collects before it is submitted. Large batches save submissions, and
/// small ones reach the device sooner, so the size follows how full the batches get.
class batch_size {
public:
  static constexpr std::uint32_t smallest = 4;
  static constexpr std::uint32_t largest = 64;

  /// With 0 it adapts.
  explicit batch_size(std::uint32_t fixed)
      : value_(fixed != 0 ? fixed : smallest), adapts_(!fixed) {}

  std::uint32_t value() const { return value_; }

  void note_submission(std::uint32_t commands) {
    if (!adapts_) return;
    // One short batch ends every burst, so only several in a row tell that the size is too large.
    short_batches_ = commands <= value_ / 2 ? short_batches_ + 1 : 0;
    if (commands >= value_) value_ = std::min(2 * value_, largest);
    if (short_batches_ < patience) return;
    value_ = std::max(value_ / 2, smallest);
    short_batches_ = 0;
  }

private:
  static constexpr std::uint32_t patience = 4;

  std::uint32_t value_;
  bool adapts_;
  std::uint32_t short_batches_ = 0;
};

} // namespace pi::ze
