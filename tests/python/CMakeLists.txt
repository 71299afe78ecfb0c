heddle_cases(SLOW cuda_python numba nvcc4jupyter pycuda tinygrad triton)
