# Clang's syntax tree has no C interface, so this one program is C++.
set(CMAKE_CXX_COMPILER ${CMAKE_C_COMPILER})
set(CMAKE_CXX_COMPILER_TARGET ${CMAKE_C_COMPILER_TARGET})
enable_language(CXX)

# A cross build names the target's copy with -DHEDDLE_CLANG_LIBRARY.
find_library(HEDDLE_CLANG_LIBRARY clang-cpp PATHS ${HEDDLE_LLVM_LIBDIR} NO_DEFAULT_PATH)
if(NOT HEDDLE_CLANG_LIBRARY OR NOT EXISTS ${HEDDLE_LLVM_INCLUDEDIR}/clang/Sema/Sema.h)
  message(FATAL_ERROR "Heddle needs Clang ${HEDDLE_LLVM_MAJOR}'s C++ headers and library. "
                      "Run `make`, which installs them.")
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
heddle_program(heddle-front libexec/heddle SOURCES ${sources}
               DEPENDS cc ${HEDDLE_CLANG_LIBRARY} llvm stdc++)
# conda-forge's Clang needs a newer C++ library than the system's, and brings it along.
target_link_options(heddle-front PRIVATE -Wl,--allow-shlib-undefined)
# Clang's headers take longer to read than all of these files, so they are read once.
set_target_properties(heddle-front PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                      CXX_STANDARD 20 CXX_SCAN_FOR_MODULES OFF CXX_VISIBILITY_PRESET hidden)
# Assertions and sanitizers change the layout of classes that we share with Clang's library.
target_compile_options(heddle-front PRIVATE -DNDEBUG -fno-sanitize=all -fno-exceptions -fno-rtti
                                            -O1 -Wno-missing-field-initializers)
# Whatever runs `heddle cc` during the build needs it.
cmake_language(DEFER DIRECTORY ${PROJECT_SOURCE_DIR} CALL add_dependencies heddle heddle-front)
