heddle_module(from-ptx DEPENDS ptx ir routines)
