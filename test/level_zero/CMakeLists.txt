pisycl_add_subdirectories()
