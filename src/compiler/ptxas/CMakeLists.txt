heddle_program(heddle-ptxas libexec/heddle DEPENDS base fatbin ptx)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/heddle/stand-ins)
file(CREATE_LINK ../../../libexec/heddle/heddle-ptxas ${PROJECT_BINARY_DIR}/lib/heddle/stand-ins/ptxas
     SYMBOLIC)
