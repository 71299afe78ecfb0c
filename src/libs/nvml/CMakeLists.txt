heddle_library(nvml AS nvidia-ml)
