heddle_module(kernel-rt DEPENDS base cubin EXCLUDE "^routines/")
add_subdirectory(routines)
