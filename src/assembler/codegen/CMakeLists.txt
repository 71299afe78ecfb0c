heddle_module(codegen DEPENDS vector-ir LIBRARIES llvm)
