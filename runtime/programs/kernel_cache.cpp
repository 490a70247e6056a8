#include "programs/kernel_cache.hpp"

#include "programs/growing_table.hpp"
#include "programs/kernel_builder.hpp"
#include "support/error.hpp"
#include "tuning/kernel_tuner.hpp"

#include <pi/jit.h>

#include <algorithm>
#include <mutex>
#include <span>

namespace sycl::detail {
namespace {

/// A program that tries many local sizes would otherwise compile for each.
constexpr int max_exact_variants = 8;

pi_bool is_small(const launch_shape& shape) {
  return shape.global_size[0] <= PI_JIT_SMALL_ROW && shape.global_size[1] <= PI_JIT_SMALL_SIDE &&
         shape.global_size[2] <= PI_JIT_SMALL_SIDE;
}

specialization exact_for(const launch_shape& shape) {
  if (!shape.has_groups) return {.is_small = is_small(shape)};
  const auto size = [&](int axis) { return static_cast<std::uint32_t>(shape.local_size[axis]); };
  return {1, {size(0), size(1), size(2)}, is_small(shape)};
}

specialization general_for(const launch_shape& shape) {
  const bool is_linear = shape.local_size[1] == 1 && shape.local_size[2] == 1;
  const std::uint32_t side = is_linear ? 1 : 0;
  return {1, {0, side, side}, is_small(shape)};
}

struct variant {
  specialization key;
  compiled_kernel kernel;
  kernel_handle owner;
  std::shared_ptr<kernel_tuner> tuner;
  std::unique_ptr<const variant> next;
};

/// The variants of one kernel: a list that only grows, at its head.
struct variant_list {
  ~variant_list() { delete head.load(); }

  const variant* find(const specialization& key) const {
    const variant* item = head.load(std::memory_order_acquire);
    while (item && item->key != key) item = item->next.get();
    return item;
  }

  /// Whether a local size without an exact variant has to use a general one.
  bool is_full(const launch_shape& shape) const {
    return shape.has_groups && exact_count.load(std::memory_order_relaxed) >= max_exact_variants;
  }

  const variant* find(const launch_shape& shape) const {
    if (const variant* exact = find(exact_for(shape))) [[likely]]
      return exact;
    return is_full(shape) ? find(general_for(shape)) : nullptr;
  }

  std::atomic<const variant*> head = nullptr;
  std::atomic<int> exact_count = 0;
  std::mutex building;
};

std::string list_of(std::span<const std::uint64_t> sizes) {
  std::string text;
  for (const std::uint64_t size : sizes) text += concat(text.empty() ? "" : ", ", size);
  return "{" + text + "}";
}

/// A launch that fails here gets no variant, so a hit needs no check.
void check_work_group_size(const kernel_code& code, const launch_shape& shape) {
  if (code.required_work_group_size.empty() || !shape.has_groups) return;
  std::vector<std::uint64_t> given(shape.local_size, shape.local_size + shape.dimensions);
  std::ranges::reverse(given);
  if (given != code.required_work_group_size)
    throw_error(errc::nd_range, code.description, " requires work-groups of ",
                list_of(code.required_work_group_size), ", but is launched with ", list_of(given));
}

} // namespace

class kernel_cache::state {
public:
  state(const build_target& target, const tuning_policy& policy)
      : target_(target), policy_(policy) {}

  const tuning_policy& policy() const { return policy_; }

  const compiled_kernel& get(const kernel_code& code, const launch_shape& shape) {
    variant_list& variants = kernels_[code.index];
    if (const variant* found = variants.find(shape)) [[likely]]
      return found->kernel;
    return add(variants, code, shape, {});
  }

  const compiled_kernel& get(const kernel_code& code, const launch_shape& shape,
                             const constant_values& constants) {
    constant_values used;
    for (const std::string& name : code.constants)
      if (const auto found = constants.find(name); found != constants.end()) used.insert(*found);
    if (used.empty()) return get(code, shape);

    std::unique_lock lock(specialized_mutex_);
    auto& [key, variants] = *specialized_.try_emplace({code.index, std::move(used)}).first;
    lock.unlock();
    const variant* found = variants.find(shape);
    return found ? found->kernel : add(variants, code, shape, key.second);
  }

private:
  [[gnu::noinline]] const compiled_kernel& add(variant_list& variants, const kernel_code& code,
                                               const launch_shape& shape,
                                               const constant_values& constants) {
    check_work_group_size(code, shape);
    const std::scoped_lock lock(variants.building);
    if (const variant* found = variants.find(shape)) return found->kernel;

    const bool is_general = variants.is_full(shape);
    auto fresh = std::make_unique<variant>();
    fresh->key = is_general ? general_for(shape) : exact_for(shape);
    const kernel_source source{&code, fresh->key, constants};
    fresh->owner = build_kernel(target_, source);
    if (policy_.does_anything() && fresh->key.is_small)
      fresh->tuner = std::make_shared<kernel_tuner>(policy_, target_, source);
    pi_kernel handle = fresh->owner.get();
    check_sub_group_size(code, handle);
    fresh->kernel = {handle, target_.api.number(handle, PI_KERNEL_MAX_WORK_GROUP_SIZE),
                     target_.api.number(handle, PI_KERNEL_LOCAL_MEM_SIZE), fresh->tuner.get()};

    const compiled_kernel& kernel = fresh->kernel;
    fresh->next.reset(variants.head.load());
    variants.head.store(fresh.release());
    if (shape.has_groups && !is_general) ++variants.exact_count;
    return kernel;
  }

  void check_sub_group_size(const kernel_code& code, pi_kernel kernel) const {
    if (code.required_sub_group_size == 0) return;
    const std::uint64_t size = target_.api.number(kernel, PI_KERNEL_SUB_GROUP_SIZE);
    if (size != code.required_sub_group_size)
      throw_error(errc::kernel_not_supported, code.description, " requires sub-groups of ",
                  code.required_sub_group_size, ", but those of the ", target_.api.backend(),
                  " device have ", size, " work-items");
  }

  const build_target target_;
  const tuning_policy policy_;
  growing_table<variant_list> kernels_; ///< By kernel_code::index.
  std::mutex specialized_mutex_;
  std::map<std::pair<std::size_t, constant_values>, variant_list> specialized_;
};

kernel_cache::kernel_cache(const plugin& plugin, pi_context context, pi_device device,
                           const tuning_policy& policy)
    : state_(std::make_unique<state>(build_target{plugin, context, device}, policy)) {}

kernel_cache::~kernel_cache() = default;

const tuning_policy& kernel_cache::policy() const { return state_->policy(); }

const compiled_kernel& kernel_cache::get(kernel_record& record, const launch_shape& shape) {
  return state_->get(code_of(record), shape);
}

const compiled_kernel& kernel_cache::get(const kernel_code& code, const launch_shape& shape,
                                         const constant_values* constants) {
  return constants ? state_->get(code, shape, *constants) : state_->get(code, shape);
}

std::string describe(kernel_record& record) { return code_of(record).description; }

} // namespace sycl::detail
