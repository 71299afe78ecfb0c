heddle_library(sparse AS cusparse)
