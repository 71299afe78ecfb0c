heddle_unit_test(text DEPENDS pipeline)
heddle_unit_test(vector_text DEPENDS pipeline)
heddle_cases()

file(GLOB texts CONFIGURE_DEPENDS *.ir)
foreach(text IN LISTS texts)
  cmake_path(GET text STEM LAST_ONLY name)
  heddle_test(${name} COMMAND ${CMAKE_COMMAND} -E env LLVM_BINDIR=${HEDDLE_LLVM_BINDIR}
                              ${CMAKE_CURRENT_SOURCE_DIR}/run.bash ${text})
endforeach()
