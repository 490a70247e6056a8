#pragma once

#include "tuning/footprint.hpp"
#include "tuning/kernel_tuner.hpp"

namespace sycl::detail {

/// A launch of a general kernel, and what is known of it. All is borrowed.
struct watched_launch {
  pi_kernel kernel;
  const pi_launch& launch;
  closure_bytes closure;
  kernel_tuner& tuner;
  /// Null if there is none.
  const kernel_profile* profile;
  /// The memory of its buffers, as far as that is known.
  std::span<const buffer_extent> buffers;
};

/// Takes a launch that is ready for the plugin.
struct launch_sink {
  virtual void take(pi_kernel kernel, const pi_launch& launch, closure_bytes closure) = 0;

protected:
  ~launch_sink() = default;
};

/// Neighbouring launches that can run as one kernel. It keeps its storage for the next ones.
class launch_group {
public:
  // Whether `next`, which has a profile, could ever be fused, and whether that or anything else
  // could give it another kernel.
  static bool is_fusable(const watched_launch& next);
  static bool may_have_variant(const watched_launch& next);

  bool is_empty() const { return members_.empty(); }
  /// Copies `next`, which has a profile, if the group is empty or that changes no result.
  bool try_add(const watched_launch& next);
  /// If not, nothing is fused.
  bool shares_memory() const { return shares_memory_; }
  /// Gives `sink` the best kernels that there are by now for the launches, and empties the group.
  void drain(launch_sink& sink);

private:
  struct member {
    pi_kernel kernel;
    pi_launch launch;
    kernel_tuner* tuner;
    const kernel_profile* profile;
    /// Where its closure starts and ends, and likewise its footprints.
    std::uint32_t offset, end;
    std::size_t first_footprint, last_footprint;
  };

  bool has_room_for(const watched_launch& next) const;
  bool may_follow(const member& next) const;
  std::span<const footprint> footprints_of(std::span<const member> some) const;
  /// Null while it may yet be built.
  const tuned_kernel* variant_for(std::span<const member> some);
  bool try_launch(std::span<const member> some, const tuned_kernel* tuned, launch_sink& sink);

  std::vector<member> members_;
  std::vector<std::byte> closures_;
  std::vector<footprint> footprints_;
  bool shares_memory_ = false;
  // Kept for their capacity.
  variant_plan plan_;
  std::vector<std::byte> tuned_closure_;
};

} // namespace sycl::detail
