heddle_module(smi DEPENDS base driver)
