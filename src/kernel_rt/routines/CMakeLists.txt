heddle_module(routines DEPENDS cubin)
set_source_files_properties(rounded.c PROPERTIES COMPILE_OPTIONS -frounding-math)
