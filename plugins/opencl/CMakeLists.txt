find_path(PISYCL_OPENCL_INCLUDE_DIR CL/cl_ext.h)
if(NOT PISYCL_OPENCL_INCLUDE_DIR)
  message(STATUS "Skipping pi_opencl: the Khronos headers were not found")
  return()
endif()

pisycl_add_plugin(opencl
  SOURCES allocations.cpp context.cpp device.cpp device_info.cpp event.cpp kernel.cpp library.cpp
          memory.cpp native_handles.cpp platform.cpp program.cpp queue.cpp reports.cpp transfer.cpp
  LIBRARIES ${CMAKE_DL_LIBS})
target_include_directories(pi_opencl SYSTEM PRIVATE ${PISYCL_OPENCL_INCLUDE_DIR})
