target_sources(pisycl_objects PRIVATE exception.cpp)
