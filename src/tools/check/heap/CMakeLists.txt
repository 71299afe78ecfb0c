# `heddle check` preloads this into programs that may have no sanitizer's runtime, so it uses none.
add_library(check-heap MODULE heap.c ${PROJECT_SOURCE_DIR}/src/base/os/memory.c)
target_compile_options(check-heap PRIVATE -fno-builtin -fno-sanitize=all)
target_link_options(check-heap PRIVATE -fno-sanitize=all)
target_link_libraries(check-heap PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(check-heap PROPERTIES OUTPUT_NAME heddle-heap
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/heddle)
