heddle_module(ir DEPENDS base cubin)
