find_package(OpenCL QUIET)
if(NOT TARGET pi_opencl OR NOT OpenCL_FOUND)
  message(STATUS "Skipping opencl-tests: they need the ICD loader")
  return()
endif()

add_library(lacking_layer MODULE lacking_layer.cpp)
target_include_directories(lacking_layer SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
set_target_properties(lacking_layer PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/test)

pisycl_program_test(opencl-tests SOURCES interop_test.cpp lacking_test.cpp LIBRARIES OpenCL::OpenCL
  BACKENDS opencl opencl-intel opencl-pocl)
add_dependencies(opencl-tests lacking_layer)
