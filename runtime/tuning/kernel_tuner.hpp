#pragma once

#include "tuning/brevity.hpp"
#include "tuning/hold_predictor.hpp"
#include "tuning/policy.hpp"
#include "tuning/variant.hpp"

#include <list>
#include <mutex>

namespace sycl::detail {

/// Watches the launches of one compiled kernel, and has profiles and variants made for them in the
/// background. It keeps a bounded number of both. Callable from any thread.
class kernel_tuner : public std::enable_shared_from_this<kernel_tuner> {
public:
  kernel_tuner(const tuning_policy& policy, const build_target& target, kernel_source source);

  /// The profile that the launch matches, or null. It lives as long as the tuner, and a hit takes
  /// no lock.
  const kernel_profile* observe(const pi_launch& launch, closure_bytes closure);
  /// Whether a launch that has no profile may yet get one.
  bool is_learning() const { return !is_done_.load(std::memory_order_relaxed); }

  /// For a plan whose first part is of this kernel. Gives null while it may yet be built, and a
  /// null handle if it never will. The result lives as long as the tuner.
  const tuned_kernel* variant_for(const variant_plan& plan, std::uint64_t items);

  const tuning_policy policy;
  const build_target target;
  hold_predictor holding;
  brevity brief;

private:
  static constexpr std::size_t max_profiles = 8;
  static constexpr std::size_t max_variants = 8;

  /// Of the launches since the last profile was made that matched none.
  struct observation {
    std::vector<std::byte> closure;
    std::vector<bool> has_changed; ///< By byte.
    /// 0 where it has changed.
    std::array<std::uint64_t, 3> global_size{};

    void add(const pi_launch& launch, closure_bytes next);
    known_values constant_in(const kernel_profile& general) const;
  };
  struct variant {
    variant_plan plan;
    /// Those of the plan, whose tuners may be gone before it is built.
    std::vector<std::shared_ptr<const kernel_profile>> profiles{};
    heat use{};
    bool is_awaited = false;
    std::optional<tuned_kernel> built{};
  };

  const kernel_profile* find_profile(const pi_launch& launch, closure_bytes closure) const;
  /// Unlocks. `job` runs with no lock, unless the tuner is gone by then.
  void start(std::unique_lock<std::mutex>& lock, std::function<void(kernel_tuner&)> job);
  void add_profile(const observation& seen, bool may_compile);
  void build(variant& wanted, bool may_compile);
  void report(std::string_view text) const;

  const kernel_source source_;
  /// Each is set before it is counted, and never changes.
  std::array<std::shared_ptr<const kernel_profile>, max_profiles> profiles_;
  std::atomic<std::size_t> profile_count_ = 0;
  std::atomic<bool> is_done_;

  std::mutex mutex_;
  observation misses_;
  heat miss_heat_;
  bool awaits_profile_ = false;
  std::list<variant> variants_;
  /// So a plan that seems new may have been looked for in the cache already.
  bool has_too_many_plans_ = false;
};

} // namespace sycl::detail
