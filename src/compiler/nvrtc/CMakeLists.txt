# The library runs the compiler as a program, so that nothing of a build enters the user's process.
heddle_program(heddle-rtc libexec/heddle SOURCES main.c compile.c message.c DEPENDS cc)

add_library(libheddle-nvrtc SHARED api.c ask.c message.c)
target_link_libraries(libheddle-nvrtc PRIVATE cc)
target_include_directories(libheddle-nvrtc INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_link_options(libheddle-nvrtc PRIVATE -Wl,-Bsymbolic-functions)
set_target_properties(libheddle-nvrtc PROPERTIES OUTPUT_NAME heddle-nvrtc SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
