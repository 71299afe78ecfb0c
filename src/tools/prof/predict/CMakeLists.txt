heddle_module(prof-predict DEPENDS gpu prof-model)
