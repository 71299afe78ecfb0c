heddle_module(prof-command DEPENDS prof-page prof-report)
