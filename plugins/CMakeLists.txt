# pisycl_add_plugin(<backend> SOURCES <file>... [LIBRARIES <target>...])
# Builds the target pi_<backend>, which is build/lib/libpi_<backend>.so, from definitions of the
# functions in common/entry_points.hpp. The target pisycl_plugins builds all plugins.
function(pisycl_add_plugin backend)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  set(edge ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/common/edge.cpp)
  add_library(pi_${backend} MODULE ${arg_SOURCES} ${edge})
  target_compile_definitions(pi_${backend} PRIVATE
    PI_PLUGIN_BACKEND="${backend}" PI_PLUGIN_VERSION="${PROJECT_VERSION}")
  target_link_libraries(pi_${backend} PRIVATE pi_common ${arg_LIBRARIES})
  target_link_options(pi_${backend} PRIVATE LINKER:--as-needed)
  add_dependencies(pisycl_plugins pi_${backend})
endfunction()

add_custom_target(pisycl_plugins)
pisycl_add_subdirectories()
