target_sources(pisycl_objects PRIVATE
  buffer_storage.cpp device_work.cpp error_sink.cpp event_impl.cpp executor.cpp flusher.cpp
  host_pool.cpp lane.cpp lane_set.cpp lane_set_holding.cpp launch_buffer.cpp reclaimer.cpp)
