heddle_library(solver AS cusolver)
