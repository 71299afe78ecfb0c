heddle_module(fixups DEPENDS base)
