# What unit tests reach without going through the function table.
add_library(pi_cpu_engine STATIC
  engine/execute.cpp engine/job.cpp engine/thread_pool.cpp engine/threads.cpp limits.cpp
  topology.cpp)
target_include_directories(pi_cpu_engine PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(pi_cpu_engine PUBLIC pi_common)

pisycl_add_plugin(native_cpu
  SOURCES context.cpp device.cpp device_info.cpp enqueue.cpp event.cpp failure_log.cpp
          kernel_task.cpp memory_tasks.cpp processor.cpp program.cpp queue.cpp queue_driving.cpp
  LIBRARIES pi_cpu_engine)
