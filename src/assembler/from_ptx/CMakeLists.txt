heddle_module(from-ptx DEPENDS gpu ptx ir routines)
