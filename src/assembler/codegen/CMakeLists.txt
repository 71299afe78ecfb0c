heddle_module(codegen DEPENDS vectorize LIBRARIES llvm)
