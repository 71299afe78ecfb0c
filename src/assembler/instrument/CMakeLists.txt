heddle_module(instrument DEPENDS ir)
