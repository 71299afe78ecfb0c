heddle_library(jitlink AS nvJitLink DEPENDS fatbin ptx)
