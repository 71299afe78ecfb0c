heddle_module(as DEPENDS cache codegen pipeline)
heddle_program(heddle-as libexec/heddle DEPENDS as)
# The cache tells assemblers apart by this.
target_link_options(heddle-as PRIVATE LINKER:--build-id)
set_source_files_properties(link.c PROPERTIES
                            COMPILE_DEFINITIONS HEDDLE_LLVM_BINDIR="${HEDDLE_LLVM_BINDIR}")
