#include "level_zero/settings.hpp"

#include "common/error.hpp"

#include <gmock/gmock.h>

namespace {

using namespace pi::ze;
using testing::FieldsAre;
using testing::HasSubstr;

settings with(const std::string& suffix, const char* value) {
  return settings::read(
      [&](const char* name) { return name == "SYCL_PI_LEVEL_ZERO_" + suffix ? value : nullptr; });
}

TEST(Settings, AnEmptyValueIsUnset) {
  const settings all = settings::read([](const char*) { return "  "; });
  EXPECT_FALSE(all.is_immediate || all.is_single_thread);
  EXPECT_EQ(all.batch_size + all.copy_batch_size, 0U);
  EXPECT_EQ(all.scope, event_scope::host);
  EXPECT_EQ(all.end_copy_engine, UINT64_MAX);
  EXPECT_TRUE(all.has_pool);
  EXPECT_FALSE(all.max_pool_size);
}

TEST(Settings, EachVariableSetsItsOwnMember) {
  EXPECT_TRUE(with("USE_IMMEDIATE_COMMANDLISTS", "2").is_immediate);
  EXPECT_TRUE(with("SINGLE_THREAD_MODE", "7").is_single_thread);
  EXPECT_EQ(with("BATCH_SIZE", " 12 ").batch_size, 12U);
  EXPECT_EQ(with("COPY_BATCH_SIZE", "3").copy_batch_size, 3U);
  EXPECT_EQ(with("DEVICE_SCOPE_EVENTS", "1").scope, event_scope::proxy_on_demand);
  EXPECT_EQ(with("DEVICE_SCOPE_EVENTS", "2").scope, event_scope::proxy_per_batch);
  EXPECT_FALSE(with("DISABLE_USM_ALLOCATOR", "yes").has_pool);
}

TEST(Settings, CopyEnginesAreNoneAllOrARange) {
  EXPECT_EQ(with("USE_COPY_ENGINE", "0").end_copy_engine, 0U);
  EXPECT_EQ(with("USE_COPY_ENGINE", "1").end_copy_engine, UINT64_MAX);
  const settings range = with("USE_COPY_ENGINE", "1 : 3");
  EXPECT_EQ(range.first_copy_engine, 1U);
  EXPECT_EQ(range.end_copy_engine, 4U);
}

TEST(Settings, APoolTermIsForOneKindOrForAll) {
  const settings all = with("USM_ALLOCATOR", "1; 32m; ,2; HOST : 1M,4,64k; Read_Only_Shared:,,2G");
  EXPECT_EQ(all.max_pool_size, 32U << 20);
  EXPECT_THAT(all.pools[0], FieldsAre(1U << 20, 4U, 64U << 10));
  EXPECT_THAT(all.pools[1], FieldsAre(std::nullopt, 2U, std::nullopt));
  EXPECT_THAT(all.pools[3], FieldsAre(std::nullopt, 2U, 2UL << 30));
}

TEST(Settings, AnErrorNamesTheVariableTheBadPartAndTheForms) {
  const std::array<const char*, 4> cases[] = {
      {"BATCH_SIZE", "-1", "'-1'", "0 to adapt"},
      {"BATCH_SIZE", "4294967296", "'4294967296'", "0 to adapt"},
      {"DEVICE_SCOPE_EVENTS", "3", "'3'", "0, 1 or 2"},
      {"SINGLE_THREAD_MODE", "on", "'on'", "positive number"},
      {"USE_COPY_ENGINE", "0:x", "'x'", "first:last"},
      {"USE_COPY_ENGINE", "2:1", "'2:1'", "first <= last"},
      {"USE_COPY_ENGINE", "0:1:2", "'0:1:2'", "first:last"},
      {"USM_ALLOCATOR", "2", "'2'", "MaxPoolSize"},
      {"USM_ALLOCATOR", "1;K", "'K'", "MaxPoolSize"},
      {"USM_ALLOCATOR", "1;99999999999G", "'99999999999G'", "MaxPoolSize"},
      {"USM_ALLOCATOR", "1;1M;gpu:1", "'gpu'", "host|device"},
      {"USM_ALLOCATOR", ";;host:1,2,3,4", "'host:1,2,3,4'", "SlabMinSize"}};
  for (const auto& each : cases)
    EXPECT_THAT([&] { with(each[0], each[1]); },
                testing::ThrowsMessage<pi::error>(
                    testing::AllOf(HasSubstr(std::string("SYCL_PI_LEVEL_ZERO_") + each[0]),
                                   HasSubstr(each[2]), HasSubstr(each[3]))));
}

} // namespace
