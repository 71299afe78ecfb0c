heddle_module(prof-layer EXPORTED DEPENDS prof-model driver runtime)
