heddle_cases(SLOW cuda_python numba nvcc4jupyter pycuda pytorch tinygrad triton)
