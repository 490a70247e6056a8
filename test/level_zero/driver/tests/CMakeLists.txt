find_library(PISYCL_LEVEL_ZERO_LOADER ze_loader)
find_program(PISYCL_SPIRV_AS spirv-as)
if(NOT PISYCL_LEVEL_ZERO_LOADER OR NOT PISYCL_SPIRV_AS)
  message(STATUS "Skipping the tests of the Level Zero test driver: they need its loader and spirv-as")
  return()
endif()

add_executable(ze_test_driver_test breach_test.cpp execution_test.cpp fixture.cpp)
foreach(name exporter importer kernels)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${name}.spvasm)
  add_custom_command(OUTPUT ${name}.spv DEPENDS ${source}
    COMMAND ${PISYCL_SPIRV_AS} --target-env spv1.2 ${source} -o ${name}.spv)
  target_sources(ze_test_driver_test PRIVATE ${name}.spv)
endforeach()
target_compile_definitions(ze_test_driver_test PRIVATE SPIRV_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
target_compile_options(ze_test_driver_test PRIVATE -O0)
target_link_libraries(ze_test_driver_test PRIVATE
  ze_test_driver ${PISYCL_LEVEL_ZERO_LOADER} GTest::gmock_main)

set(drivers $ENV{HOME}/.cache/pisycl-dev)
if(NOT "$ENV{XDG_CACHE_HOME}" STREQUAL "")
  set(drivers $ENV{XDG_CACHE_HOME}/pisycl-dev)
endif()
set(run ${CMAKE_COMMAND} -E env LD_LIBRARY_PATH=${drivers}/level-zero/lib
  OCL_ICD_VENDORS=${drivers}/intel-opencl/etc/OpenCL/vendors ZES_ENABLE_SYSMAN=1
  ZE_ENABLE_ALT_DRIVERS=$<TARGET_FILE:ze_test_driver> ZE_TEST_DRIVER_PATIENCE_MS=50)
add_test(NAME ze_test_driver_test COMMAND ${run} $<TARGET_FILE:ze_test_driver_test>)
add_test(NAME ze_test_driver_test.validated
  COMMAND ${run} ZE_ENABLE_VALIDATION_LAYER=1 ZE_ENABLE_PARAMETER_VALIDATION=1
          ZE_ENABLE_HANDLE_LIFETIME=1 $<TARGET_FILE:ze_test_driver_test> --gtest_filter=Execution.*)
set_tests_properties(ze_test_driver_test ze_test_driver_test.validated PROPERTIES
  TIMEOUT 120 SKIP_REGULAR_EXPRESSION "The test driver does not start")
