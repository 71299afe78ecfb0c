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

# heddle_find_source(VARIABLE PATH)
#
# Finds a file of a Python package that is compiled into a library: the copy that scripts/setup.sh
# kept, or the installed one. The library puts the file's licence in the folder ${licenses}.
set(source_folders $ENV{HEDDLE_TOOLCHAIN}/sources $ENV{XDG_DATA_HOME}/heddle/toolchain/sources
                   $ENV{HOME}/.local/share/heddle/toolchain/sources)
set(licenses ${PROJECT_BINARY_DIR}/share/doc/heddle/licenses)
function(heddle_find_source variable path)
  cmake_path(GET path FILENAME name)
  find_file(${variable} NAMES ${name} ${path} PATHS ${source_folders} /usr/lib/python3/dist-packages
            NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
  if(NOT ${variable})
    message(FATAL_ERROR "${path} was not found; run `scripts/setup.sh build`")
  endif()
endfunction()

heddle_add_folders(${CMAKE_CURRENT_SOURCE_DIR})
