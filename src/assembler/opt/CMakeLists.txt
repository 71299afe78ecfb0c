heddle_module(opt DEPENDS ir)
