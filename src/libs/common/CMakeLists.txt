heddle_module(libs-common DEPENDS base)
