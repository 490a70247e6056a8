#include "tuning/launch_group.hpp"

#include "support/scope_exit.hpp"

#include <cstring>

namespace sycl::detail {
namespace {

// Past these a kernel runs out of registers, or is bound by its arithmetic.
constexpr std::size_t most_parts = 12;
constexpr std::size_t most_pointers = 48;
constexpr std::uint32_t most_fused_instructions = 2000;
constexpr std::uint32_t most_packed_instructions = 400;

std::uint32_t aligned(std::size_t offset) {
  return (offset + PI_JIT_PART_ALIGNMENT - 1) / PI_JIT_PART_ALIGNMENT * PI_JIT_PART_ALIGNMENT;
}

address_range touched_by(const pi_jit_access& access, std::uintptr_t pointer,
                         const watched_launch& launch) {
  if (launch.profile->facts.has_strays) return {};
  if (access.is_regular) return range_of(access, pointer, launch.launch.global_size);
  const auto buffer = std::ranges::find(launch.buffers, access.offset, &buffer_extent::offset);
  if (buffer != launch.buffers.end()) return buffer->whole;
  return range_of(access, pointer, [&target = launch.tuner.target](std::uintptr_t address) {
    pi_usm_allocation found{};
    target.api.table().piextUSMGetMemAllocInfo(target.context, std::bit_cast<const void*>(address),
                                               &found);
    const auto base = std::bit_cast<std::uintptr_t>(found.base);
    return found.kind == PI_USM_UNKNOWN ? std::nullopt
                                        : std::optional(address_range{base, base + found.size});
  });
}

} // namespace

bool launch_group::is_fusable(const watched_launch& next) {
  const kernel_profile& profile = *next.profile;
  return profile.is_element_wise() &&
         next.tuner.policy.fuses_at(items_of(next.launch), !next.buffers.empty()) &&
         profile.source.code->required_sub_group_size == 0 && next.launch.local_memory_size == 0;
}

bool launch_group::may_have_variant(const watched_launch& next) {
  return is_fusable(next) ||
         next.tuner.policy.specializes_at(items_of(next.launch), next.profile->facts.has_loops);
}

bool launch_group::has_room_for(const watched_launch& next) const {
  const kernel_profile& profile = *next.profile;
  const member& first = members_.front();
  std::uint32_t instructions = profile.facts.instructions;
  for (const member& each : members_) instructions += each.profile->facts.instructions;
  return is_fusable(next) &&
         std::ranges::equal(first.launch.global_size, next.launch.global_size) &&
         std::ranges::equal(first.launch.local_size, next.launch.local_size) &&
         first.profile->source.shape == profile.source.shape && members_.size() < most_parts &&
         footprints_.size() + profile.accesses.size() <= most_pointers &&
         instructions <= most_fused_instructions;
}

bool launch_group::try_add(const watched_launch& next) {
  if (!is_empty() && !has_room_for(next)) return false;
  const std::uint32_t offset = aligned(closures_.size());
  const std::uint32_t end = offset + next.closure.size();
  if (!is_empty() && aligned(end) + sizeof(pi_jit_trailer) > next.tuner.policy.max_closure_size)
    return false;

  const std::size_t first = footprints_.size();
  for (const pi_jit_access& access : next.profile->accesses) {
    const std::uintptr_t pointer = member_of(next.closure, access.offset);
    footprints_.push_back(
        {&access, offset + access.offset, pointer, touched_by(access, pointer, next)});
  }
  const member added{next.kernel, next.launch, &next.tuner, next.profile,
                     offset,      end,         first,       footprints_.size()};
  if (!may_follow(added)) {
    footprints_.resize(first);
    return false;
  }
  for (const footprint& earlier : std::span(footprints_).first(shares_memory_ ? 0 : first))
    for (const footprint& later : footprints_of({&added, 1}))
      shares_memory_ |= earlier.touched.overlaps(later.touched);
  members_.push_back(added);
  closures_.resize(offset);
  closures_.insert(closures_.end(), next.closure.begin(), next.closure.end());
  return true;
}

bool launch_group::may_follow(const member& next) const {
  const auto later = footprints_of({&next, 1});
  for (const member& each : members_) {
    const auto earlier = footprints_of({&each, 1});
    // The program's loop has come round. Ending here gives each round the same group.
    if (each.tuner == next.tuner &&
        std::ranges::equal(earlier, later, {}, &footprint::pointer, &footprint::pointer))
      return false;
    for (const footprint& a : earlier)
      for (const footprint& b : later)
        if (!can_follow(a, b, next.launch.global_size)) return false;
  }
  return true;
}

std::span<const footprint> launch_group::footprints_of(std::span<const member> some) const {
  return {footprints_.data() + some.front().first_footprint,
          footprints_.data() + some.back().last_footprint};
}

const tuned_kernel* launch_group::variant_for(std::span<const member> some) {
  const member& first = some.front();
  const tuning_policy& policy = first.tuner->policy;
  const kernel_profile& profile = *first.profile;
  const std::uint64_t items = items_of(first.launch);
  const auto all = footprints_of(some);

  std::uint32_t instructions = 0;
  for (const member& each : some) instructions += each.profile->facts.instructions;
  const specialization& shape = profile.source.shape;
  const bool may_pack = policy.packs && policy.specializes && profile.is_element_wise() &&
                        instructions <= most_packed_instructions &&
                        (!shape.has_groups || shape.local_size[0] != 0);
  plan_.packing = may_pack ? packing_for(all) : 1;
  // A warp's threads should have neighbouring work-items, and the launch enough threads.
  if (!policy.is_eager && (first.launch.global_size[0] < 32UL * plan_.packing ||
                           items / plan_.packing < policy.fewest_packed_threads))
    plan_.packing = 1;
  plan_.pays_unpacked = some.size() > 1 || policy.is_eager || profile.facts.has_loops ||
                        !profile.known.integers.empty();
  plan_.trailer_offset = aligned(some.back().end - first.offset);
  if ((plan_.packing == 1 && !plan_.pays_unpacked) ||
      plan_.trailer_offset + sizeof(pi_jit_trailer) > policy.max_closure_size)
    return nullptr;

  plan_.parts.resize(some.size());
  for (std::size_t i = 0; i < some.size(); ++i)
    plan_.parts[i] = {some[i].profile, some[i].offset - first.offset};
  relate(all, policy.packs, plan_.pointers);
  for (pi_jit_pointer& each : plan_.pointers)
    for (std::uint32_t* offset : {&each.offset, &each.same_as, &each.alias_class})
      *offset -= first.offset;
  return first.tuner->variant_for(plan_, items);
}

bool launch_group::try_launch(std::span<const member> some, const tuned_kernel* tuned,
                              launch_sink& sink) {
  if (tuned == nullptr || !tuned->handle) return false;
  pi_launch launch = some.front().launch;
  const pi_jit_trailer trailer{static_cast<std::uint32_t>(launch.global_size[0]), 0};
  if (tuned->packing > 1) {
    launch.global_size[0] = (launch.global_size[0] - 1) / tuned->packing + 1;
    std::ranges::fill(launch.local_size, 0);
    launch.local_memory_size = 0;
  }
  // It may need more registers than the general kernel.
  if (std::uint64_t{launch.local_size[0]} * launch.local_size[1] * launch.local_size[2] >
      tuned->max_work_group_size)
    return false;
  tuned_closure_.assign(closures_.begin() + some.front().offset,
                        closures_.begin() + some.back().end);
  tuned_closure_.resize(plan_.trailer_offset + sizeof trailer);
  std::memcpy(&tuned_closure_[plan_.trailer_offset], &trailer, sizeof trailer);
  sink.take(tuned->handle.get(), launch, tuned_closure_);
  return true;
}

void launch_group::drain(launch_sink& sink) {
  const scope_exit emptied([&] {
    members_.clear();
    closures_.clear();
    footprints_.clear();
    shares_memory_ = false;
  });
  // While the fused kernel is on its way, none is compiled for one launch alone.
  bool awaits_fusion = false;
  if (shares_memory_) {
    const tuned_kernel* const fused = variant_for(members_);
    if (try_launch(members_, fused, sink)) return;
    awaits_fusion = fused == nullptr;
  } else if (!members_.front().tuner->policy.replays_at(items_of(members_.front().launch))) {
    for (const member& each : std::span(members_).first(members_.size() - 1))
      each.tuner->holding.learn(hold_predictor::alone);
  }
  for (const member& each : members_) {
    const bool specializes =
        !awaits_fusion &&
        each.tuner->policy.specializes_at(items_of(each.launch), each.profile->facts.has_loops);
    if (!specializes || !try_launch({&each, 1}, variant_for({&each, 1}), sink))
      sink.take(each.kernel, each.launch,
                std::span(closures_).subspan(each.offset, each.end - each.offset));
  }
}

} // namespace sycl::detail
