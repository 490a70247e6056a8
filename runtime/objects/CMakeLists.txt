target_sources(pisycl_objects PRIVATE
  accessor.cpp buffer.cpp command_group.cpp context.cpp device.cpp device_info.cpp event.cpp
  exception.cpp handler.cpp image.cpp kernel.cpp kernel_bundle.cpp launcher.cpp
  memory_layout.cpp native_launch.cpp platform.cpp queue.cpp selector.cpp shared_with_host.cpp
  stream.cpp stream_text.cpp sub_device.cpp usm.cpp)
