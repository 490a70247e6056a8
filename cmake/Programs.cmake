# pisycl_add_program(<name> [SHARED|MODULE|STATIC] SOURCES <file>... [LIBRARIES <target>...]
#                    [OPTIONS <flag>...])
# An executable or a library of this project whose sources are compiled by sycl++. Building it also
# builds all that it needs to run.
function(pisycl_add_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS)
    add_library(${name} ${arg_UNPARSED_ARGUMENTS} ${arg_SOURCES})
  else()
    add_executable(${name} ${arg_SOURCES})
  endif()
  set_target_properties(${name} PROPERTIES
    CXX_COMPILER_LAUNCHER "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/sycl++;--instead-of")
  # Our own programs show the warnings of our own headers.
  target_compile_options(${name} PRIVATE --no-system-header-prefix=sycl/ ${arg_OPTIONS})
  target_link_libraries(${name} PRIVATE pisycl ${arg_LIBRARIES})
  set_property(SOURCE ${arg_SOURCES} APPEND PROPERTY OBJECT_DEPENDS
    ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libpisycl-clang.so
    ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/sycl-compile.cfg)
  add_dependencies(${name} pisycl-toolchain)
endfunction()
