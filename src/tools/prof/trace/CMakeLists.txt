heddle_module(prof-trace DEPENDS prof-model)
