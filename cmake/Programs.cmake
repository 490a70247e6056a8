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
  add_dependencies(${name} sycl++ pisycl-loaded)
endfunction()

# What the runtime loads, and the tool that lists it. Some exist only where their SDK does.
add_custom_target(pisycl-loaded)
foreach(target pisycl-jit pi_native_cpu pi_cuda sycl-ls)
  cmake_language(EVAL CODE "
    cmake_language(DEFER DIRECTORY [[${PROJECT_SOURCE_DIR}]] CALL _pisycl_load ${target})")
endforeach()
function(_pisycl_load target)
  if(TARGET ${target})
    add_dependencies(pisycl-loaded ${target})
  endif()
endfunction()
