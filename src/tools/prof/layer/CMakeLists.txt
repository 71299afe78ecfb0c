heddle_module(prof-layer EXPORTED DEPENDS prof-predict driver runtime)
