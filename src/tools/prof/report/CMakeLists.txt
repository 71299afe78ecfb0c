heddle_module(prof-report DEPENDS prof-trace)
