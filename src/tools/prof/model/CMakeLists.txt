heddle_module(prof-model DEPENDS base)
