target_sources(pisycl_objects PRIVATE
  buffer_storage.cpp error_sink.cpp event_impl.cpp executor.cpp host_pool.cpp lane.cpp lane_set.cpp
  device_work.cpp reclaimer.cpp)
