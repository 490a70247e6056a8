add_library(pisycl_test_support STATIC process.cpp)
target_include_directories(pisycl_test_support PUBLIC include)

foreach(script on-backend run-tests)
  configure_file(${script} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${script} COPYONLY)
endforeach()
