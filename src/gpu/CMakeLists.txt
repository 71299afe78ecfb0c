heddle_module(gpu DEPENDS base ptx)
