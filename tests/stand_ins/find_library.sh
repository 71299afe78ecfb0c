# A project that looks for a library itself must link ours, and not its stand-in.
. "$HEDDLE_SOURCE/tests/support/lib.bash"

cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.20)
project(finder C)
find_package(CUDAToolkit REQUIRED)
find_library(LINKER nvJitLink PATHS ${CUDAToolkit_LIBRARY_DIR} REQUIRED)
message(STATUS "found ${LINKER}")
END
expect_status 0 cmake -B build -G Ninja
expect_contains stdout "found "
expect_lacks stdout stand-ins
