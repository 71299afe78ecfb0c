cmake_minimum_required(VERSION 3.22)
project(Heddle VERSION 0.2.0 LANGUAGES C DESCRIPTION "An open CUDA toolkit for CPUs and NVIDIA GPUs")

set(HEDDLE_SANITIZE OFF CACHE STRING "ON for the address and undefined-behaviour sanitizers, or thread")
option(HEDDLE_FUZZ "Build tests/fuzz with libFuzzer" OFF)
option(HEDDLE_WERROR "Treat compiler warnings as errors" ON)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# One configuration: optimised, with line tables, and with asserts, which guard a compiler's output.
add_compile_options(-g1 -Wall -Wextra -ffunction-sections -fdata-sections)
add_compile_definitions(_GNU_SOURCE HEDDLE_VERSION="${PROJECT_VERSION}")
add_link_options(-Wl,--gc-sections -Wl,--as-needed)
include_directories(src)
if(HEDDLE_WERROR)
  add_compile_options(-Werror)
endif()
if(HEDDLE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(HEDDLE_SANITIZE STREQUAL "thread")
  add_compile_options(-O1 -g -fsanitize=thread)
  add_link_options(-fsanitize=thread)
elseif(HEDDLE_SANITIZE)
  add_compile_options(-O1 -fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
elseif(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O2)
endif()

find_package(Threads REQUIRED)
include(cmake/Llvm.cmake)
include(cmake/Modules.cmake)
include(cmake/Testing.cmake)

# The build tree has the installed layout, so what is tested is what is shipped.
set(headers ${PROJECT_BINARY_DIR}/include/heddle)
file(REMOVE_RECURSE ${headers})
file(MAKE_DIRECTORY ${headers})
file(GLOB names RELATIVE ${PROJECT_SOURCE_DIR}/include CONFIGURE_DEPENDS include/*)
foreach(name IN LISTS names)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/${name} ${headers}/${name} SYMBOLIC)
endforeach()

# CCCL 3 (Thrust, CUB, libcu++) is carried along where there is one; else the system's serves.
find_path(HEDDLE_CCCL thrust/version.h PATH_SUFFIXES include/cccl NO_DEFAULT_PATH
          PATHS ENV HEDDLE_TOOLCHAIN $ENV{HOME}/.local/share/heddle/toolchain)
if(HEDDLE_CCCL)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/heddle)
  file(CREATE_LINK ${HEDDLE_CCCL} ${PROJECT_BINARY_DIR}/share/heddle/cccl SYMBOLIC)
  # Where CUDA 13 has it, and build files look for it.
  file(CREATE_LINK ../../share/heddle/cccl ${headers}/cccl SYMBOLIC)
endif()

# The libraries that set-up unpacked rather than installed.
find_path(HEDDLE_PRIVATE licenses PATH_SUFFIXES private NO_DEFAULT_PATH
          PATHS ENV HEDDLE_TOOLCHAIN $ENV{HOME}/.local/share/heddle/toolchain)
if(HEDDLE_PRIVATE AND NOT CMAKE_CROSSCOMPILING)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/heddle)
  file(CREATE_LINK ${HEDDLE_PRIVATE} ${PROJECT_BINARY_DIR}/lib/heddle/private SYMBOLIC)
endif()

file(GLOB_RECURSE layered CONFIGURE_DEPENDS src/*.[ch] src/*.cpp)
add_custom_command(OUTPUT layers.checked DEPENDS cmake/Layers.cmake ${layered}
                   COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR}/src
                           -P ${PROJECT_SOURCE_DIR}/cmake/Layers.cmake
                   COMMAND ${CMAKE_COMMAND} -E touch layers.checked
                   COMMENT "Checking the direction of dependencies")
add_custom_target(layers ALL DEPENDS layers.checked)

heddle_add_folders(src)
heddle_link_runtime_library()
add_subdirectory(python)
add_subdirectory(packaging)
heddle_add_folders(tests)
