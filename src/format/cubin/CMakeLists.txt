heddle_module(cubin DEPENDS base)
