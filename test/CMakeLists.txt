find_package(GTest REQUIRED)

# The machine's own devices, and then the drivers that the files in setups/ choose.
file(GLOB setups CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/setups setups/*)
set(PISYCL_TEST_BACKENDS native_cpu cuda hip opencl level_zero ${setups})
foreach(setup IN LISTS setups)
  configure_file(setups/${setup} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/setups/${setup} COPYONLY)
endforeach()

# pisycl_test_on_backends(<program> [BACKENDS <backend>...] [ARGS <word>...])
# Registers build/bin/<program> once for each backend, as <program>.<backend>, both with CTest and
# with build/bin/run-tests. The CPU backend needs no driver, so its absence is a failure.
function(pisycl_test_on_backends program)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "BACKENDS;ARGS")
  if(NOT arg_BACKENDS)
    set(arg_BACKENDS ${PISYCL_TEST_BACKENDS})
  endif()
  list(JOIN arg_ARGS " " words)
  foreach(backend IN LISTS arg_BACKENDS)
    set(test ${program}.${backend})
    add_test(NAME ${test} COMMAND ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/on-backend ${backend}
                                  $<TARGET_FILE:${program}> ${arg_ARGS})
    set_tests_properties(${test} PROPERTIES TIMEOUT 600 LABELS ${backend})
    if(NOT backend STREQUAL "native_cpu")
      set_tests_properties(${test} PROPERTIES SKIP_RETURN_CODE 77)
    endif()
    set_property(GLOBAL APPEND_STRING PROPERTY PISYCL_TEST_LIST "${backend} ${program} ${words}\n")
  endforeach()
endfunction()

# pisycl_program_test(<name> SOURCES <file>... [OPTIONS <flag>...] [LIBRARIES <target>...]
#                     [BACKENDS <backend>...])
# Builds GoogleTest files with sycl++ into build/bin/<name>, and runs it on each backend. Host code
# is not optimized unless OPTIONS says so, which keeps the build short.
function(pisycl_program_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;OPTIONS;LIBRARIES;BACKENDS")
  pisycl_add_program(${name} SOURCES ${arg_SOURCES})
  target_compile_options(${name} PRIVATE -O0 -UNDEBUG ${arg_OPTIONS})
  target_link_libraries(${name} PRIVATE pisycl_test_support GTest::gmock_main ${arg_LIBRARIES})
  pisycl_test_on_backends(${name} BACKENDS ${arg_BACKENDS})
endfunction()

pisycl_add_subdirectories()

get_property(test_list GLOBAL PROPERTY PISYCL_TEST_LIST)
file(GENERATE OUTPUT ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/run-tests.list CONTENT "${test_list}")
