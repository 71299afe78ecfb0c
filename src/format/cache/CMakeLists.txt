heddle_module(cache DEPENDS base)
