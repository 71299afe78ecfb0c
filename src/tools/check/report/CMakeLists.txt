heddle_module(check-report DEPENDS check-model)
