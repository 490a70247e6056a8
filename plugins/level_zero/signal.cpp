#include "level_zero/signal.hpp"

namespace pi::ze {
namespace {

constexpr std::uint32_t block_size = 256;

} // namespace

void signal::destroy() noexcept {
  if (!pool_) return delete this;
  const std::lock_guard lock(pool_->mutex_);
  next_free_ = std::exchange(pool_->shelves_[static_cast<std::size_t>(kind_)].first_free, this);
}

ref<signal> signal::revive() {
  reset_references();
  auto self = ref<signal>::adopt(this);
  clear();
  return self;
}

void signal::clear() {
  if (owner_ && is_visible()) return check(api.zeEventHostReset(native_), "reset an event");
  // The host cannot reset what it cannot see, but a new event in the same place starts unset.
  const std::lock_guard lock(pool_->mutex_);
  owner_.reset();
  const auto scope = is_visible() ? ZE_EVENT_SCOPE_FLAG_HOST : ZE_EVENT_SCOPE_FLAG_DEVICE;
  const ze_event_desc_t desc{ZE_STRUCTURE_TYPE_EVENT_DESC, nullptr, index_, scope, scope};
  owner_ = create("create an event", api.zeEventDestroy, api.zeEventCreate, block_, &desc);
  native_ = owner_.get();
}

signal_pool::signal_pool(ze_context_handle_t context, std::span<const pi_device> devices)
    : context_(context) {
  for (const pi_device each : devices)
    if (std::ranges::count(roots_, each->root()->native) == 0)
      roots_.push_back(each->root()->native);
}

ref<signal> signal_pool::take(signal_kind kind) {
  shelf& from = shelves_[static_cast<std::size_t>(kind)];
  std::unique_lock lock(mutex_);
  signal& found = from.first_free ? *from.first_free : add_signal(from, kind);
  from.first_free = found.next_free_;
  lock.unlock();
  return found.revive();
}

signal& signal_pool::add_signal(shelf& to, signal_kind kind) {
  if (to.signals.size() == to.blocks.size() * block_size) {
    ze_event_pool_desc_t desc{ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, nullptr, 0, block_size};
    if (kind != signal_kind::device) desc.flags |= ZE_EVENT_POOL_FLAG_HOST_VISIBLE;
    if (kind == signal_kind::timed) desc.flags |= ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP;
    to.blocks.push_back(create("create an event pool", api.zeEventPoolDestroy,
                               api.zeEventPoolCreate, context_, &desc, roots_.size(),
                               roots_.data()));
  }
  return to.signals.emplace_back(*this, kind, to.blocks.back().get(),
                                 to.signals.size() % block_size);
}

} // namespace pi::ze
