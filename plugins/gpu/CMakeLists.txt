# All entry points of a GPU plugin. A backend links this, and defines what driver.hpp declares.
add_library(pi_gpu OBJECT
  context.cpp device.cpp device_info.cpp event.cpp image.cpp kernel.cpp
  native_handles.cpp platform.cpp queue.cpp staging.cpp transfer.cpp)
target_link_libraries(pi_gpu PUBLIC pi_common)

# For a backend that also defines what graph.hpp declares.
add_library(pi_gpu_replay OBJECT replay.cpp)
target_link_libraries(pi_gpu_replay PUBLIC pi_common)
