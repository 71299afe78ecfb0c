# cuBLAS, cuRAND and cuFFT: a shared library each, over libheddle.

heddle_module(libs-common DEPENDS base EXCLUDE "^(blas|fft|rand)/")

function(heddle_library name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.c ${name}/*.cpp)
  add_library(heddle-${name} SHARED ${sources})
  target_link_libraries(heddle-${name} PRIVATE libs-common libheddle ${ARGN})
  # Work that is still in a stream outlives a dlclose.
  target_link_options(heddle-${name} PRIVATE -Wl,-z,nodelete -Wl,-Bsymbolic-functions)
  # Where OpenBLAS is, if set-up kept a private copy.
  target_link_options(heddle-${name} PRIVATE "LINKER:-rpath,$ORIGIN/heddle/private")
  set_target_properties(heddle-${name} PROPERTIES SOVERSION 1 LINKER_LANGUAGE C
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endfunction()

heddle_library(blas)
heddle_library(rand)
target_compile_options(heddle-rand PRIVATE -fno-math-errno)

# Eigen's FFT is a C++ template, so one file is C++. The C compiler's driver takes that too.
set(CMAKE_CXX_COMPILER ${CMAKE_C_COMPILER})
set(CMAKE_CXX_COMPILER_TARGET ${CMAKE_C_COMPILER_TARGET})
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
enable_language(CXX)
find_path(HEDDLE_EIGEN unsupported/Eigen/FFT PATH_SUFFIXES eigen3 include/eigen3 REQUIRED
          PATHS ENV HEDDLE_TOOLCHAIN $ENV{HOME}/.local/share/heddle/toolchain)
heddle_library(fft stdc++)
target_include_directories(heddle-fft SYSTEM PRIVATE ${HEDDLE_EIGEN})
target_compile_options(heddle-fft PRIVATE -fcx-limited-range)
