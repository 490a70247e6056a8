# Loaded into clang++, which supplies the symbols of Clang and LLVM.
add_library(pisycl-clang MODULE
  Attributes.cpp Captures.cpp DeviceAction.cpp DeviceChecks.cpp
  DeviceInvocation.cpp DeviceJob.cpp DeviceModule.cpp
  EmbedImage.cpp HostAction.cpp ImageWriter.cpp Kernels.cpp)
target_link_libraries(pisycl-clang PRIVATE pisycl_llvm)
# The time goes into Clang's code, not this library's, whose headers are slow to optimize.
target_compile_options(pisycl-clang PRIVATE -O1)
