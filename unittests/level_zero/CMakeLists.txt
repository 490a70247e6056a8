pisycl_unit_test(level_zero_test
  SOURCES policy_test.cpp pool_options_test.cpp settings_test.cpp
          ${PROJECT_SOURCE_DIR}/plugins/level_zero/settings.cpp
  LIBRARIES pi_common)
