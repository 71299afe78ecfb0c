# Finds LLVM and defines the interface target `llvm`: its C API and its shared library.

set(HEDDLE_LLVM_MAJOR 22)

function(heddle_ask_llvm_config result program option)
  execute_process(COMMAND ${program} ${option} OUTPUT_VARIABLE answer
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${result} "${answer}" PARENT_SCOPE)
endfunction()

find_program(HEDDLE_LLVM_CONFIG NAMES llvm-config-${HEDDLE_LLVM_MAJOR} llvm-config)
if(HEDDLE_LLVM_CONFIG)
  heddle_ask_llvm_config(HEDDLE_LLVM_VERSION ${HEDDLE_LLVM_CONFIG} --version)
endif()
if(NOT HEDDLE_LLVM_VERSION MATCHES "^${HEDDLE_LLVM_MAJOR}\\.")
  unset(HEDDLE_LLVM_CONFIG CACHE)
  message(FATAL_ERROR "Heddle needs LLVM ${HEDDLE_LLVM_MAJOR}. Run `make`, which installs it, "
                      "or name one with -DHEDDLE_LLVM_CONFIG=/path/to/llvm-config.")
endif()

heddle_ask_llvm_config(HEDDLE_LLVM_BINDIR ${HEDDLE_LLVM_CONFIG} --bindir)
heddle_ask_llvm_config(HEDDLE_LLVM_INCLUDEDIR ${HEDDLE_LLVM_CONFIG} --includedir)
heddle_ask_llvm_config(HEDDLE_LLVM_LIBDIR ${HEDDLE_LLVM_CONFIG} --libdir)

# A cross build names the target's copy with -DHEDDLE_LLVM_LIBRARY.
find_library(HEDDLE_LLVM_LIBRARY NAMES LLVM-${HEDDLE_LLVM_MAJOR} LLVM
             PATHS ${HEDDLE_LLVM_LIBDIR} NO_DEFAULT_PATH REQUIRED)

add_library(llvm INTERFACE)
target_include_directories(llvm SYSTEM INTERFACE ${HEDDLE_LLVM_INCLUDEDIR})
target_link_libraries(llvm INTERFACE ${HEDDLE_LLVM_LIBRARY})
