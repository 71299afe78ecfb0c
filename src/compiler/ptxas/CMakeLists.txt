heddle_program(heddle-ptxas libexec/heddle DEPENDS base fatbin ptx)
set(folder ${PROJECT_BINARY_DIR}/lib/heddle/stand-ins/bin)
file(MAKE_DIRECTORY ${folder})
file(CREATE_LINK ../../../../libexec/heddle/heddle-ptxas ${folder}/ptxas SYMBOLIC)
