#include "tuning/kernel_tuner.hpp"

#include "support/text.hpp"
#include "tuning/background.hpp"

#include <cstdio>
#include <cstring>

namespace sycl::detail {
namespace {

/// A longer kernel gains too little for the time that it takes to compile.
constexpr std::uint32_t most_instructions = 20'000;
/// Plans that are counted, but not built, beside the variants.
constexpr std::size_t max_candidates = 8;

/// Not an address, a hash or a seed, which differ from run to run.
bool is_modest(std::uint64_t value) { return value + (1ULL << 32) < 1ULL << 33; }

/// Whether sizes and integers would tell the JIT anything.
bool needs_values(const kernel_profile& general) {
  return !general.is_element_wise() || !general.useful_integers.empty() ||
         !std::ranges::all_of(general.accesses, &pi_jit_access::is_regular);
}

} // namespace

void kernel_tuner::observation::add(const pi_launch& launch, closure_bytes next) {
  if (closure.empty()) {
    closure.assign(next.begin(), next.end());
    has_changed.assign(next.size(), false);
    std::ranges::copy(launch.global_size, global_size.begin());
  }
  for (int axis = 0; axis < 3; ++axis)
    if (global_size[axis] != launch.global_size[axis]) global_size[axis] = 0;
  if (std::memcmp(closure.data(), next.data(), next.size()) == 0) return;
  for (std::size_t i = 0; i < next.size(); ++i)
    if (std::exchange(closure[i], next[i]) != next[i]) has_changed[i] = true;
}

known_values kernel_tuner::observation::constant_in(const kernel_profile& general) const {
  known_values known{.global_size = global_size};
  for (pi_jit_integer each : general.useful_integers) {
    const auto first = has_changed.begin() + each.offset;
    each.value = member_of(closure, each.offset, each.size);
    if (std::count(first, first + each.size, true) == 0 && is_modest(each.value))
      known.integers.push_back(each);
  }
  return known;
}

kernel_tuner::kernel_tuner(const tuning_policy& policy, const build_target& target,
                           kernel_source source)
    : policy(policy), target(target), brief(source.code->is_independent),
      source_(std::move(source)), is_done_(!source_.code->is_bitcode()) {}

const kernel_profile* kernel_tuner::find_profile(const pi_launch& launch,
                                                 closure_bytes closure) const {
  for (const auto& each :
       std::span(profiles_).first(profile_count_.load(std::memory_order_acquire)))
    if (each->known.match(launch, closure)) return each.get();
  return nullptr;
}

const kernel_profile* kernel_tuner::observe(const pi_launch& launch, closure_bytes closure) {
  const auto* const found = find_profile(launch, closure);
  if (found != nullptr || !is_learning()) return found;

  std::unique_lock lock(mutex_);
  misses_.add(launch, closure);
  const heat::step next = miss_heat_.add(items_of(launch));
  // One launch cannot tell what stays constant.
  const bool waits = next == heat::step::wait || miss_heat_.launches() == 1;
  if ((waits && !policy.is_eager) || std::exchange(awaits_profile_, true)) return nullptr;
  start(lock, [seen = misses_, next](kernel_tuner& self) {
    self.add_profile(seen, next == heat::step::compile || self.policy.is_eager);
  });
  return find_profile(launch, closure);
}

void kernel_tuner::add_profile(const observation& seen, bool may_compile) {
  std::optional<kernel_profile> made;
  std::string refusal;
  const std::size_t count = profile_count_;
  try {
    made = make_profile(source_, {}, may_compile);
    if (made && !made->facts.is_tunable)
      refusal = "it writes to its closure, or that is over-aligned";
    else if (made && made->facts.instructions > most_instructions)
      refusal = "it is too long";
    else if (made && count + 1 < max_profiles && needs_values(*made))
      made = make_profile(source_, seen.constant_in(*made), may_compile);
  } catch (const std::exception& error) {
    refusal = error.what();
  }
  if (!refusal.empty()) report(concat("left ", source_.code->description, ": ", refusal));

  const std::lock_guard lock(mutex_);
  awaits_profile_ = false;
  if (!refusal.empty()) is_done_ = true;
  if (!made || is_done_) return;
  if (count == 0 && made->is_element_wise()) brief.learn(UINT64_MAX);
  if (made->is_element_wise()) holding.encourage();
  profiles_[count] = std::make_shared<kernel_profile>(std::move(*made));
  profile_count_.store(count + 1, std::memory_order_release);
  is_done_ = count + 1 == max_profiles;
  miss_heat_ = {};
  // A value that keeps changing, if slowly, must not use up the profiles.
  if (count < 2) misses_ = {};
}

const tuned_kernel* kernel_tuner::variant_for(const variant_plan& plan, std::uint64_t items) {
  static const tuned_kernel* const never = new tuned_kernel;
  std::unique_lock lock(mutex_);
  auto found = std::ranges::find(variants_, plan, &variant::plan);
  if (found != variants_.end() && found->built) return &*found->built;

  const auto is_taken = [](const variant& each) { return each.is_awaited || each.built; };
  const auto taken = static_cast<std::size_t>(std::ranges::count_if(variants_, is_taken));
  if (found != variants_.end() && found->is_awaited) return nullptr;
  if (taken == max_variants) return never;
  if (found == variants_.end()) {
    if (variants_.size() - taken == max_candidates) {
      variants_.erase(std::ranges::min_element(variants_, {}, [&](const variant& each) {
        return std::pair(is_taken(each), each.use.launches());
      }));
      has_too_many_plans_ = true;
    }
    found = variants_.insert(variants_.end(), {plan});
    for (const variant_part& each : plan.parts)
      found->profiles.push_back(each.profile->shared_from_this());
  }
  // Now and then a group is cut short by chance.
  const heat::step next =
      policy.is_eager ? heat::step::compile : found->use.add(items, plan.parts.size() > 1 ? 4 : 2);
  if (next == heat::step::wait || (next == heat::step::look_in_cache && has_too_many_plans_))
    return nullptr;
  found->is_awaited = true;
  start(lock,
        [found, next](kernel_tuner& self) { self.build(*found, next == heat::step::compile); });
  lock.lock();
  return policy.is_eager && found->built ? &*found->built : nullptr;
}

void kernel_tuner::build(variant& wanted, bool may_compile) {
  std::optional<tuned_kernel> built;
  try {
    built = build_variant(target, wanted.plan, may_compile);
    if (built) report(describe(wanted.plan, *built));
  } catch (const std::exception& error) {
    built.emplace();
    report(concat("failed: ", error.what()));
  }
  const std::lock_guard lock(mutex_);
  wanted.built = std::move(built);
  wanted.is_awaited = false;
}

void kernel_tuner::start(std::unique_lock<std::mutex>& lock,
                         std::function<void(kernel_tuner&)> job) {
  lock.unlock();
  if (policy.is_eager) return job(*this);
  // Nothing waits for the job, so it needs a reference of its own.
  target.api.piContextRetain(target.context);
  background::run(
      [context = context_handle(target.api, target.context), weak = weak_from_this(),
       job = std::move(job)] {
        if (const auto self = weak.lock()) job(*self);
      },
      policy.survives_fork);
}

void kernel_tuner::report(std::string_view text) const {
  if (policy.reports) std::fputs(concat("PISYCL_OPTIMIZE: ", text, '\n').c_str(), stderr);
}

} // namespace sycl::detail
