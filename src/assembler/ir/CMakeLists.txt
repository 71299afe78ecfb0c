heddle_module(ir DEPENDS base cubin routines)
