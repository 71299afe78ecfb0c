heddle_library(blas AS cublas cublasLt)
