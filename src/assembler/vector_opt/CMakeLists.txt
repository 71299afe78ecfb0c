heddle_module(vector-opt DEPENDS vector-ir)
