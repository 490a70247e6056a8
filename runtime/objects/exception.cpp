#include <sycl/context.hpp>

#include <array>

namespace sycl {
namespace {

class category final : public std::error_category {
public:
  const char* name() const noexcept override { return "sycl"; }

  std::string message(int value) const override {
    static constexpr std::array messages = {"success",
                                            "runtime error",
                                            "a kernel could not be enqueued",
                                            "accessor error",
                                            "invalid nd_range",
                                            "event error",
                                            "invalid kernel argument",
                                            "a kernel could not be built",
                                            "invalid use of the SYCL interface",
                                            "memory allocation failed",
                                            "platform error",
                                            "profiling error",
                                            "the device lacks the feature",
                                            "the device cannot run the kernel",
                                            "the backends differ"};
    const auto index = static_cast<std::size_t>(value);
    return index < messages.size() ? messages[index] : "unknown SYCL error";
  }
};

} // namespace

const std::error_category& sycl_category() noexcept {
  // Never destroyed: the destructors of static objects throw and catch too.
  alignas(category) static std::byte space[sizeof(category)];
  static const auto* const instance = new (space) category;
  return *instance;
}

exception::exception(std::error_code code, const std::string& what) : code_(code), message_(what) {}
exception::exception(std::error_code code, const char* what)
    : code_(code), message_(what != nullptr ? what : "") {}
exception::exception(std::error_code code) : exception(code, code.message()) {}
exception::exception(int value, const std::error_category& category, const std::string& what)
    : exception({value, category}, what) {}
exception::exception(int value, const std::error_category& category, const char* what)
    : exception({value, category}, what) {}
exception::exception(int value, const std::error_category& category)
    : exception(std::error_code(value, category)) {}

exception::exception(context ctx, std::error_code code, const std::string& what)
    : code_(code), message_(what), context_(impl_of(ctx)) {}
exception::exception(context ctx, std::error_code code, const char* what)
    : exception(std::move(ctx), code, std::string(what != nullptr ? what : "")) {}
exception::exception(context ctx, std::error_code code)
    : exception(std::move(ctx), code, code.message()) {}
exception::exception(context ctx, int value, const std::error_category& category,
                     const std::string& what)
    : exception(std::move(ctx), {value, category}, what) {}
exception::exception(context ctx, int value, const std::error_category& category, const char* what)
    : exception(std::move(ctx), {value, category}, what) {}
exception::exception(context ctx, int value, const std::error_category& category)
    : exception(std::move(ctx), std::error_code(value, category)) {}

context exception::get_context() const {
  if (!context_) detail::throw_error(errc::invalid, "the exception has no context");
  return context(context_);
}

const char* exception::what() const noexcept { return message_.what(); }

void detail::throw_error(errc code, const char* what) { throw exception(code, what); }

} // namespace sycl
