target_sources(pisycl_jit_objects PRIVATE Grid.cpp Math.cpp Tiles.cpp)
