heddle_module(driver EXPORTED DEPENDS base cache cubin kernel-rt fatbin gpu ptx routines)
