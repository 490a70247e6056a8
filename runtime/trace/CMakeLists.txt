target_sources(pisycl_objects PRIVATE call_trace.cpp describe.cpp)
