pisycl_unit_test(usm_pool_test
  SOURCES usm_pool_test.cpp ${PROJECT_SOURCE_DIR}/plugins/common/usm_pool.cpp)
target_include_directories(usm_pool_test PRIVATE ${PROJECT_SOURCE_DIR}/plugins)
