# find_package(PiSYCL) gives
#   PiSYCL::SYCL                       a target that links it is compiled as SYCL
#   add_sycl_to_target(TARGET <name>)  the same, for that one target
#   PiSYCL::PI                         the headers that a plugin needs
# The project keeps its own C++ compiler for all other targets, and for linking.

if(CMAKE_VERSION VERSION_LESS 3.20)
  set(PiSYCL_FOUND FALSE)
  set(PiSYCL_NOT_FOUND_MESSAGE "PiSYCL needs CMake 3.20 or later")
  return()
endif()
if(TARGET PiSYCL::SYCL)
  return()
endif()
cmake_policy(VERSION 3.20)

get_filename_component(_pisycl_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
add_executable(PiSYCL::compiler IMPORTED GLOBAL)
set_target_properties(PiSYCL::compiler PROPERTIES IMPORTED_LOCATION "${_pisycl_prefix}/bin/sycl++")
add_library(PiSYCL::SYCL SHARED IMPORTED GLOBAL)
set_target_properties(PiSYCL::SYCL PROPERTIES
  IMPORTED_LOCATION "${_pisycl_prefix}/lib/libpisycl.so"
  INTERFACE_INCLUDE_DIRECTORIES "${_pisycl_prefix}/include"
  INTERFACE_COMPILE_FEATURES cxx_std_17)
add_library(PiSYCL::PI INTERFACE IMPORTED GLOBAL)
set_target_properties(PiSYCL::PI PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "${_pisycl_prefix}/include")
unset(_pisycl_prefix)

# SOURCES is accepted, as other implementations need it. All C++ sources are compiled as SYCL.
function(add_sycl_to_target)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "TARGET" "SOURCES")
  if(NOT TARGET "${arg_TARGET}")
    message(FATAL_ERROR "add_sycl_to_target: TARGET must name a target, not '${arg_TARGET}'")
  endif()
  # target_link_libraries would tie the project to one of its two signatures.
  set_property(TARGET ${arg_TARGET} APPEND PROPERTY LINK_LIBRARIES PiSYCL::SYCL)
  set_property(TARGET ${arg_TARGET} APPEND PROPERTY INTERFACE_LINK_LIBRARIES
    $<LINK_ONLY:PiSYCL::SYCL>)
endfunction()

# Sets `result` to whether the usage requirements of `target` include PiSYCL::SYCL.
function(_pisycl_uses_sycl target result)
  get_property(pending TARGET ${target} PROPERTY LINK_LIBRARIES)
  set(seen "")
  while(NOT "${pending}" STREQUAL "" AND NOT "PiSYCL::SYCL" IN_LIST seen)
    list(POP_FRONT pending library)
    string(REGEX REPLACE "^\\$<BUILD_INTERFACE:(.*)>$" "\\1" library "${library}")
    if(TARGET "${library}" AND NOT library IN_LIST seen)
      list(APPEND seen ${library})
      get_property(further TARGET ${library} PROPERTY INTERFACE_LINK_LIBRARIES)
      list(APPEND pending ${further})
    endif()
  endwhile()
  list(FIND seen PiSYCL::SYCL index)
  string(COMPARE NOTEQUAL ${index} -1 found)
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# A launcher is no usage requirement, so it is set once all targets are known.
function(_pisycl_set_launchers folder)
  get_property(compiler TARGET PiSYCL::compiler PROPERTY IMPORTED_LOCATION)
  get_property(targets DIRECTORY "${folder}" PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    _pisycl_uses_sycl(${target} uses_sycl)
    if(uses_sycl)
      set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER "${compiler}" --instead-of)
    endif()
  endforeach()
  get_property(children DIRECTORY "${folder}" PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _pisycl_set_launchers("${child}")
  endforeach()
endfunction()
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _pisycl_set_launchers "${CMAKE_SOURCE_DIR}")
