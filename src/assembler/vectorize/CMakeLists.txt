heddle_module(vectorize DEPENDS ir opt)
