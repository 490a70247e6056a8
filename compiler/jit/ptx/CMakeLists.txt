include(${PROJECT_SOURCE_DIR}/cmake/CudaToolkit.cmake)

target_sources(pisycl_jit_objects PRIVATE
  Atomics.cpp Butterflies.cpp Launch.cpp Math.cpp Print.cpp Ptx.cpp Textures.cpp)
if(PISYCL_HAS_CUDA)
  set_source_files_properties(Math.cpp TARGET_DIRECTORY pisycl_jit_objects PROPERTIES
    COMPILE_DEFINITIONS PISYCL_LIBDEVICE="${PISYCL_LIBDEVICE}" OBJECT_DEPENDS ${PISYCL_LIBDEVICE})
endif()
