target_sources(pisycl_jit_objects PRIVATE
  Affine.cpp Footprint.cpp Fuse.cpp Pack.cpp Pointers.cpp Rounding.cpp Values.cpp)
