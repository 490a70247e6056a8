find_path(PISYCL_SPIRV_HEADERS spirv/unified1/spirv.hpp REQUIRED)
target_include_directories(pisycl_jit_objects SYSTEM PRIVATE ${PISYCL_SPIRV_HEADERS})
target_sources(pisycl_jit_objects PRIVATE
  Aggregates.cpp Atomics.cpp Barriers.cpp Binary.cpp Builtins.cpp Halves.cpp Integers.cpp
  Intrinsics.cpp Launch.cpp Math.cpp Pointers.cpp Spirv.cpp Writer.cpp)
