heddle_module(fatbin)
