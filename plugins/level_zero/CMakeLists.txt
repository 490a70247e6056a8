find_path(PISYCL_LEVEL_ZERO_INCLUDE_DIR level_zero/zes_api.h)
if(NOT PISYCL_LEVEL_ZERO_INCLUDE_DIR)
  message(STATUS "Skipping pi_level_zero: Level Zero's headers were not found (install libze-dev)")
  return()
endif()

find_package(Threads REQUIRED)
pisycl_add_plugin(level_zero
  SOURCES channel.cpp command.cpp context.cpp device.cpp device_info.cpp event.cpp kernel.cpp
          launch.cpp loader.cpp native_handles.cpp owned.cpp platform.cpp program.cpp queue.cpp
          settings.cpp signal.cpp stream.cpp stream_progress.cpp stream_set.cpp transfer.cpp
          usm.cpp
  LIBRARIES Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(pi_level_zero SYSTEM PRIVATE ${PISYCL_LEVEL_ZERO_INCLUDE_DIR})
