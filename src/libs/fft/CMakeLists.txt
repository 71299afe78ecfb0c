# pocketfft is a C++ template, so one file is C++. The C compiler's driver takes that too.
set(CMAKE_CXX_COMPILER ${CMAKE_C_COMPILER})
set(CMAKE_CXX_COMPILER_TARGET ${CMAKE_C_COMPILER_TARGET})
# As C++17, pocketfft gives aligned_alloc sizes that AddressSanitizer refuses.
set(CMAKE_CXX_STANDARD 14)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
enable_language(CXX)

heddle_find_source(HEDDLE_POCKETFFT pythran/pythonic/numpy/fft/pocketfft.hpp)
configure_file(${HEDDLE_POCKETFFT} include/pocketfft.hpp COPYONLY)
heddle_library(fft AS cufft DEPENDS stdc++)
target_include_directories(heddle-fft SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include)
target_compile_options(heddle-fft PRIVATE -fcx-limited-range)

# The licence is the header's first comment.
file(READ ${HEDDLE_POCKETFFT} opening LIMIT 4096)
string(FIND "${opening}" "*/" end)
math(EXPR length "${end} - 3")
string(SUBSTRING "${opening}" 3 ${length} licence)
file(WRITE ${licenses}/pocketfft "${licence}")
