target_sources(pisycl_objects PRIVATE backends.cpp)
