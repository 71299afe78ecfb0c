heddle_module(check-model DEPENDS base)
