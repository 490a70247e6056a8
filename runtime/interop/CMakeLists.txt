target_sources(pisycl_objects PRIVATE
  adopt.cpp adopt_code.cpp adopt_memory.cpp host_task.cpp native_handles.cpp)
