target_sources(pisycl_objects PRIVATE validator.cpp)
