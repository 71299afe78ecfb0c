heddle_module(check-layer EXPORTED DEPENDS check-model driver kernel-rt runtime)
