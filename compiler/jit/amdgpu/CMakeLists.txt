find_file(PISYCL_OCML ocml.bc HINTS ${ROCM_PATH} ENV ROCM_PATH /opt/rocm
  PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE} /usr/lib64 /usr PATH_SUFFIXES amdgcn/bitcode lib/amdgcn/bitcode)

target_sources(pisycl_jit_objects PRIVATE AddressSpaces.cpp Amdgpu.cpp Launch.cpp Math.cpp)
pisycl_jit_bitcode(MathAdapters Math.cpp)
if(PISYCL_OCML)
  set_property(SOURCE Math.cpp TARGET_DIRECTORY pisycl_jit_objects
    PROPERTY COMPILE_DEFINITIONS PISYCL_OCML="${PISYCL_OCML}")
  set_property(SOURCE Math.cpp TARGET_DIRECTORY pisycl_jit_objects APPEND
    PROPERTY OBJECT_DEPENDS ${PISYCL_OCML})
else()
  message(STATUS "Kernels for AMD GPUs cannot call math functions: ROCm's ocml.bc was not found "
                 "(set ROCM_PATH)")
endif()
