find_path(PISYCL_LEVEL_ZERO_DDI_DIR level_zero/ze_ddi.h)
find_package(OpenCL QUIET)
if(NOT PISYCL_LEVEL_ZERO_DDI_DIR OR NOT OpenCL_FOUND)
  message(STATUS "Skipping the Level Zero test driver: it needs libze-dev and ocl-icd-opencl-dev")
  return()
endif()

add_library(ze_test_driver SHARED call.cpp command_list.cpp device.cpp driver.cpp engine.cpp
  event.cpp kernel.cpp launch.cpp memory.cpp module.cpp object.cpp opencl.cpp program.cpp
  queue.cpp spirv.cpp sysman.cpp transfers.cpp)
target_include_directories(ze_test_driver SYSTEM PUBLIC ${PISYCL_LEVEL_ZERO_DDI_DIR})
target_compile_options(ze_test_driver PRIVATE -O1)
target_link_libraries(ze_test_driver PRIVATE OpenCL::OpenCL)
# Its workers never end, and it reports leaks at exit rather than when the loader closes it.
target_link_options(ze_test_driver PRIVATE LINKER:-z,nodelete)
set_target_properties(ze_test_driver PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/test)

add_subdirectory(tests)
