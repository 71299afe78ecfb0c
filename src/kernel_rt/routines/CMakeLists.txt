heddle_module(routines DEPENDS cubin)
set_source_files_properties(rounded.c tiles.c PROPERTIES COMPILE_OPTIONS -frounding-math)
