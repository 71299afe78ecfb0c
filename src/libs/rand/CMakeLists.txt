heddle_library(rand AS curand)
target_compile_options(heddle-rand PRIVATE -fno-math-errno)
