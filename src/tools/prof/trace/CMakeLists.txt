heddle_module(prof-trace DEPENDS gpu prof-model)
