# Eigen's FFT is a C++ template, so one file is C++. The C compiler's driver takes that too.
set(CMAKE_CXX_COMPILER ${CMAKE_C_COMPILER})
set(CMAKE_CXX_COMPILER_TARGET ${CMAKE_C_COMPILER_TARGET})
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
enable_language(CXX)
find_path(HEDDLE_EIGEN unsupported/Eigen/FFT PATH_SUFFIXES eigen3 include/eigen3 REQUIRED
          PATHS ENV HEDDLE_TOOLCHAIN $ENV{HOME}/.local/share/heddle/toolchain)
heddle_library(fft AS cufft DEPENDS stdc++)
target_include_directories(heddle-fft SYSTEM PRIVATE ${HEDDLE_EIGEN})
target_compile_options(heddle-fft PRIVATE -fcx-limited-range)
