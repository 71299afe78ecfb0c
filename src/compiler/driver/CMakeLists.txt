heddle_module(cc DEPENDS base cache cubin fixups fatbin ptx)
set_source_files_properties(toolchain.c PROPERTIES
                            COMPILE_DEFINITIONS HEDDLE_LLVM_BINDIR="${HEDDLE_LLVM_BINDIR}")
