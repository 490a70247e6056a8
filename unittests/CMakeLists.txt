find_package(GTest REQUIRED)

# pisycl_unit_test(<name> SOURCES <file>... [LIBRARIES <target>...])
# Builds build/bin/<name> and registers it with CTest.
function(pisycl_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE pisycl_headers GTest::gmock_main ${arg_LIBRARIES})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 LABELS unit)
endfunction()

pisycl_add_subdirectories()
