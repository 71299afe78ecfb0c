# The library runs the compiler as a program, so that LLVM never enters the user's process.
set(message ../nvrtc/message.c)
heddle_program(heddle-nvvm libexec/heddle DEPENDS cc ptxgen
               SOURCES main.c dialect.c modules.c settings.c ${message})

add_library(libheddle-nvvm SHARED api.c ${message})
target_link_libraries(libheddle-nvvm PRIVATE base cache)
target_include_directories(libheddle-nvvm PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(libheddle-nvvm PRIVATE HEDDLE_LLVM_MAJOR=${HEDDLE_LLVM_MAJOR})
target_link_options(libheddle-nvvm PRIVATE -Wl,-Bsymbolic-functions)
set_target_properties(libheddle-nvvm PROPERTIES OUTPUT_NAME heddle-nvvm SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# libdevice is the math library under other names. Its own names are removed, since a kernel
# may be called `norm` or `exp`.
set(folder ${PROJECT_BINARY_DIR}/lib/heddle)
add_custom_command(
  OUTPUT ${folder}/libdevice.bc DEPENDS libdevice.cu math-bitcode ${folder}/math.bc
  DEPFILE libdevice.d VERBATIM
  COMMAND ${HEDDLE_LLVM_BINDIR}/clang++ -x cuda --cuda-device-only --cuda-gpu-arch=sm_75 --cuda-feature=+ptx63
          --cuda-path=/nonexistent -nogpulib -nogpuinc -nostdlibinc -ffreestanding -O2 -ffp-contract=off -fno-builtin
          -Xclang -fdenormal-fp-math=dynamic -Wall -Wextra -Werror -I${PROJECT_SOURCE_DIR}/include
          -MD -MF libdevice.d -MT ${folder}/libdevice.bc
          -emit-llvm -c ${CMAKE_CURRENT_SOURCE_DIR}/libdevice.cu -o names.bc
  COMMAND ${HEDDLE_LLVM_BINDIR}/llvm-link --only-needed --internalize names.bc ${folder}/math.bc
          -o linked.bc
  COMMAND ${HEDDLE_LLVM_BINDIR}/opt -passes=strip linked.bc -o ${folder}/libdevice.bc)
add_custom_target(libdevice ALL DEPENDS ${folder}/libdevice.bc)
