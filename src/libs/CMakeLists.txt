# The CUDA libraries: a shared library each, over libheddle.

# heddle_library(NAME AS nvidia_name... [DEPENDS target...])
#
# Makes lib/libheddle-NAME.so.1, the target heddle-NAME, from the sources under the current folder.
# Programs link with it by each nvidia_name: -lcublas, or -lcublas_static.
function(heddle_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "AS;DEPENDS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
  add_library(heddle-${name} SHARED ${sources})
  target_link_libraries(heddle-${name} PRIVATE libs-common libheddle ${arg_DEPENDS})
  # Work that is still in a stream outlives a dlclose.
  target_link_options(heddle-${name} PRIVATE -Wl,-z,nodelete -Wl,-Bsymbolic-functions)
  set_target_properties(heddle-${name} PROPERTIES SOVERSION 1 LINKER_LANGUAGE C
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  # Where OpenBLAS is, if set-up kept a private copy.
  set_target_properties(heddle-${name} PROPERTIES BUILD_RPATH "$ORIGIN/heddle/private")
  foreach(alias IN LISTS arg_AS)
    heddle_link_names(libheddle-${name}.so.1 lib${alias}.so lib${alias}_static.a)
  endforeach()
endfunction()

heddle_add_folders(${CMAKE_CURRENT_SOURCE_DIR})
