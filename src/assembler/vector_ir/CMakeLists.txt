heddle_module(vector-ir DEPENDS vectorize)
