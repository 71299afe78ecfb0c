heddle_cases(SLOW cuda_python notebook numba nvcc4jupyter pycuda pytorch tinygrad triton)
