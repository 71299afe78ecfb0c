# The vocabulary of src/*/CMakeLists.txt.

# Adds every folder of PARENT that has a CMakeLists.txt.
function(heddle_add_folders parent)
  file(GLOB lists CONFIGURE_DEPENDS ${parent}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

# heddle_module(NAME [EXPORTED] [DEPENDS module...] [LIBRARIES library...] [EXCLUDE regex...])
#
# Makes the static library NAME from every .c file under the current folder but main.c.
# An EXPORTED module goes whole into libheddle.so, which exports its default-visibility symbols.
function(heddle_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EXPORTED" "" "DEPENDS;LIBRARIES;EXCLUDE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
  foreach(pattern IN LISTS arg_EXCLUDE ITEMS "(^|/)main\\.c$")
    list(FILTER sources EXCLUDE REGEX "${pattern}")
  endforeach()
  if(NOT sources)
    add_library(${name} INTERFACE)
    target_link_libraries(${name} INTERFACE ${arg_DEPENDS} ${arg_LIBRARIES})
    return()
  endif()
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${name} PUBLIC ${arg_DEPENDS} ${arg_LIBRARIES} Threads::Threads
                                       ${CMAKE_DL_LIBS} m)
  if(arg_EXPORTED)
    set_property(GLOBAL APPEND PROPERTY HEDDLE_EXPORTED_MODULES ${name})
  endif()
endfunction()

# heddle_program(NAME FOLDER [SOURCES file...] [DEPENDS module...])
#
# Links main.c, or SOURCES, into FOLDER/NAME of the build tree.
function(heddle_program name folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;DEPENDS")
  if(NOT arg_SOURCES)
    set(arg_SOURCES main.c)
  endif()
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_DEPENDS})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  if(folder STREQUAL "libexec/heddle")
    # The tarball carries its own LLVM there, beside the tools that use it.
    set_target_properties(${name} PROPERTIES BUILD_RPATH "$ORIGIN/llvm/lib")
  endif()
endfunction()

# Links the EXPORTED modules into lib/libheddle.so.1, the target `libheddle`.
function(heddle_link_runtime_library)
  get_property(modules GLOBAL PROPERTY HEDDLE_EXPORTED_MODULES)
  if(NOT modules)
    return()
  endif()
  add_library(libheddle SHARED)
  foreach(module IN LISTS modules)
    target_sources(libheddle PRIVATE $<TARGET_OBJECTS:${module}>)
  endforeach()
  target_link_libraries(libheddle PRIVATE ${modules})
  target_include_directories(libheddle INTERFACE ${PROJECT_SOURCE_DIR}/include)
  # Worker threads outlive a dlclose, so their code must stay mapped.
  target_link_options(libheddle PRIVATE -Wl,-z,nodelete -Wl,-Bsymbolic-functions)
  if(NOT HEDDLE_SANITIZE)
    target_link_options(libheddle PRIVATE -Wl,--no-undefined)
  endif()
  set_target_properties(libheddle PROPERTIES OUTPUT_NAME heddle SOVERSION 1 LINKER_LANGUAGE C
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endfunction()

# heddle_link_names(SONAME NAME...)
#
# Lets the linker find lib/SONAME under NVIDIA's file NAMEs. These exist only at link time: a program
# records our soname. The linker goes by a file's contents, so even a static name can lead to a shared
# library. The soname stands beside them, as build systems put this folder on a program's run path.
function(heddle_link_names library)
  set(folder ${PROJECT_BINARY_DIR}/lib/heddle/cuda/lib64)
  file(MAKE_DIRECTORY ${folder})
  foreach(name IN LISTS ARGN library)
    file(CREATE_LINK ../../../${library} ${folder}/${name} SYMBOLIC)
  endforeach()
endfunction()
