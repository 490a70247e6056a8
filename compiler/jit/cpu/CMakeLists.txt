find_library(LLD_ELF lldELF HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
find_library(LLD_COMMON lldCommon HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
find_package(ZLIB REQUIRED)
find_library(ZSTD zstd REQUIRED)

target_sources(pisycl_jit_objects PRIVATE
  Accesses.cpp Atomics.cpp Barriers.cpp Collectives.cpp Cost.cpp CpuTarget.cpp Crossings.cpp
  Host.cpp Indices.cpp InlineMath.cpp Instructions.cpp Invariants.cpp Lanes.cpp Layout.cpp Link.cpp
  Masks.cpp Math.cpp PrivateArrays.cpp Regions.cpp Repeats.cpp Rows.cpp Shapes.cpp Strides.cpp
  Survey.cpp Vectorize.cpp Walks.cpp WorkItem.cpp)
target_link_libraries(pisycl_jit_objects PUBLIC ${LLD_ELF} ${LLD_COMMON} ${ZLIB_LIBRARIES} ${ZSTD})
pisycl_jit_bitcode(Drivers CpuTarget.cpp)
pisycl_jit_bitcode(InlineBodies InlineMath.cpp)
