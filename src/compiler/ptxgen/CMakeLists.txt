heddle_module(ptxgen DEPENDS base fatbin ptx LIBRARIES llvm)
heddle_program(heddle-ir libexec/heddle DEPENDS ptxgen)
