heddle_library(blas AS cublas)

# Empty. CMake adds cublasLt to cuBLAS.
foreach(name cublasLt cublasLt_static)
  file(WRITE ${PROJECT_BINARY_DIR}/lib/heddle/cuda/lib64/lib${name}.a "!<arch>\n")
endforeach()
