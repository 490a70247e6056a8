pisycl_add_subdirectories()
if(NOT TARGET pi_level_zero)
  return()
endif()
set(bin ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

pisycl_add_program(level_zero-capture-tests SOURCES capture_test.cpp OPTIONS -O0
  LIBRARIES GTest::gmock_main)
add_test(NAME level_zero.capture COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/capture ${bin})
set_tests_properties(level_zero.capture PROPERTIES
  TIMEOUT 300 SKIP_RETURN_CODE 77 LABELS level_zero)

# level_zero_variant(<name> <variable=value>... COMMAND <word>...)
# Runs a command on the test driver with other settings than the two setups have.
function(level_zero_variant name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "COMMAND")
  add_test(NAME ${name} COMMAND ${bin}/on-backend level_zero-batched
                                env ${arg_UNPARSED_ARGUMENTS} ${arg_COMMAND})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77 LABELS level_zero-batched)
endfunction()

# Events have device scope only in a context of one device, hence the selector.
function(level_zero_check name)
  set(variables ONEAPI_DEVICE_SELECTOR=level_zero:0 ${ARGN})
  level_zero_variant(vector_add.level_zero.${name} ${variables} COMMAND ${bin}/vector_add)
  level_zero_variant(pi-conformance.level_zero.${name} ${variables}
    COMMAND ${bin}/pi-conformance level_zero --filter */device0)
endfunction()

set(prefix SYCL_PI_LEVEL_ZERO)
level_zero_check(proxy-on-demand ${prefix}_DEVICE_SCOPE_EVENTS=1)
level_zero_check(proxy-per-batch ${prefix}_DEVICE_SCOPE_EVENTS=2)
level_zero_check(fixed-batches ${prefix}_BATCH_SIZE=100 ${prefix}_COPY_BATCH_SIZE=1)
level_zero_check(no-copy-engine ${prefix}_USE_COPY_ENGINE=0)
level_zero_check(no-pool ${prefix}_DISABLE_USM_ALLOCATOR=1)
level_zero_check(single-thread ${prefix}_SINGLE_THREAD_MODE=1)
# The layer's check of handles has no lock, so only a program with one thread runs under it.
level_zero_variant(vector_add.level_zero.handle-lifetime ZE_ENABLE_HANDLE_LIFETIME=1
  ${prefix}_SINGLE_THREAD_MODE=1 COMMAND ${bin}/vector_add)
level_zero_variant(pi-conformance.level_zero.bare-device ZE_TEST_DRIVER_WITHOUT=fp64,shared,copy
  COMMAND ${bin}/pi-conformance level_zero --filter */device0)

find_library(PISYCL_LEVEL_ZERO_LOADER ze_loader)
find_program(PISYCL_SPIRV_AS spirv-as)
if(NOT PISYCL_LEVEL_ZERO_LOADER OR NOT PISYCL_SPIRV_AS)
  message(STATUS "Skipping pi_level_zero's own tests: they need its loader and spirv-as")
  return()
endif()

foreach(name exporter importer kernels)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/driver/tests/${name}.spvasm)
  set(module ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/test/${name}.spv)
  add_custom_command(OUTPUT ${module} DEPENDS ${source}
    COMMAND ${PISYCL_SPIRV_AS} --target-env spv1.2 ${source} -o ${module})
  list(APPEND modules ${module})
endforeach()
add_custom_target(level_zero_test_modules DEPENDS ${modules})

pisycl_program_test(level_zero-tests SOURCES devices_test.cpp interop_test.cpp
  LIBRARIES ${PISYCL_LEVEL_ZERO_LOADER} BACKENDS level_zero level_zero-batched level_zero-immediate)
target_include_directories(level_zero-tests SYSTEM PRIVATE ${PISYCL_LEVEL_ZERO_INCLUDE_DIR})
add_dependencies(level_zero-tests level_zero_test_modules)

add_executable(level_zero-plugin-tests lists_test.cpp memory_test.cpp plugin_fixture.cpp)
target_compile_options(level_zero-plugin-tests PRIVATE -O0)
target_link_libraries(level_zero-plugin-tests PRIVATE
  pisycl_headers pisycl_test_support GTest::gmock_main ${CMAKE_DL_LIBS})
add_dependencies(level_zero-plugin-tests level_zero_test_modules pi_level_zero)
pisycl_test_on_backends(level_zero-plugin-tests BACKENDS level_zero-batched)
level_zero_variant(level_zero-plugin-tests.no-peers ZE_TEST_DRIVER_WITHOUT=peer
  COMMAND ${bin}/level_zero-plugin-tests --gtest_filter=Peers.*)
