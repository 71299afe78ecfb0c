# The direction of dependencies in src. The build runs this script, and fails on a file that
# includes against the direction, or that uses something peculiar to a system outside base/os.
#
#   cmake -DSOURCE=src -P cmake/Layers.cmake
cmake_minimum_required(VERSION 3.22)

# A file may include from its own folder and from those listed before it. A folder that is not
# listed counts as part of the one that holds it. Calls run the same way, except that driver/load.c
# calls the CPU driver and the tools' layers to have them fill the table.
set(layers
    base
    format/fatbin format/cubin format/cache
    ptx
    gpu
    math
    kernel_rt
    assembler/ir assembler/from_ptx assembler/opt assembler/instrument assembler/vectorize
    assembler/vector_ir assembler/vector_opt assembler/pipeline assembler/codegen assembler/as
    compiler/fixups compiler/driver compiler/front_end compiler/ptxgen compiler/nvrtc
    compiler/nvvm compiler/ptxas
    driver
    driver/cpu/core driver/cpu/sched driver/cpu/memory driver/cpu/module driver/cpu/texture
    driver/cpu/launch driver/cpu/graph driver/cpu
    runtime
    libs/common libs
    tools/check/model tools/check/heap tools/check/layer tools/check/report
    tools/prof/model tools/prof/predict tools/prof/layer tools/prof/trace tools/prof/report tools/prof/page
    tools/prof/command
    tools/smi tools/cli)

# Pairs of patterns: a file that matches the first may not include one that matches the second.
set(walls
    # LLVM and Clang never enter the user's process.
    "^(driver|runtime|libs|tools/[a-z]+/layer)/" "^(assembler|compiler)/"
    # The checker and the profiler know the CPU driver by driver/tool.h, and its users by the table.
    "^(runtime|libs|tools/(check|prof))/" "^driver/cpu/")

# What only base/os may use: whatever is peculiar to Linux, glibc, ELF or one processor, and the
# calls that start a process.
string(JOIN "|" peculiar_headers
       elf link execinfo cpuid spawn unwind ucontext "linux/[a-z_]+" "[a-z0-9]*intrin" arm_neon
       "sys/(syscall|prctl|auxv|epoll|eventfd|sysinfo)")
string(JOIN "|" peculiar_calls
       memfd_create madvise mincore mremap posix_fallocate process_vm_readv syscall gettid
       dladdr1 dlinfo dl_iterate_phdr secure_getenv sigwaitinfo sigtimedwait sched_getaffinity
       sched_getcpu "pthread_[a-z]+_np" accept4 pipe2 memrchr mempcpy qsort_r on_exit
       fexecve fork vfork popen)
string(JOIN "|" peculiar_names
       SI_KERNEL SOCK_CLOEXEC MSG_NOSIGNAL MAP_NORESERVE MAP_FIXED_NOREPLACE O_TMPFILE
       RTLD_NEXT __libc_ _SC_LEVEL __x86_64__ __aarch64__ __linux__ __GLIBC__)
string(JOIN "|" peculiar
       "^#include <(${peculiar_headers})\\.h>" "[^a-z_](${peculiar_calls})\\([^)]"
       "[=(] *v?fork\\(\\)"
       "[^A-Z_](${peculiar_names})" "\"/(proc|sys)/")

function(layer_of result path)
  set(index -1)
  while(index EQUAL -1 AND path MATCHES "^(.+)/")
    set(path ${CMAKE_MATCH_1})
    list(FIND layers ${path} index)
  endwhile()
  set(${result} ${index} PARENT_SCOPE)
endfunction()

function(check_include file own header)
  layer_of(used ${header})
  if(used GREATER own)
    message(SEND_ERROR "src/${file} includes ${header}, which is in a later layer")
  endif()
  while(walls)
    list(POP_FRONT walls from to)
    if(file MATCHES "${from}" AND header MATCHES "${to}")
      message(SEND_ERROR "src/${file} may not include ${header}")
    endif()
  endwhile()
endfunction()

cmake_path(ABSOLUTE_PATH SOURCE)
file(GLOB_RECURSE files RELATIVE ${SOURCE} ${SOURCE}/*.[ch] ${SOURCE}/*.cpp)
foreach(file IN LISTS files)
  layer_of(own ${file})
  if(own EQUAL -1)
    message(SEND_ERROR "src/${file} is in no layer; list its folder in cmake/Layers.cmake")
  endif()
  file(STRINGS ${SOURCE}/${file} lines REGEX "^#include \"|${peculiar}")
  foreach(line IN LISTS lines)
    if(line MATCHES "^#include \"\\.\\./")
      message(SEND_ERROR "src/${file} must name its includes from src, not with '..'")
    elseif(line MATCHES "^#include \"([^\"]+)\"")
      check_include(${file} ${own} ${CMAKE_MATCH_1})
    elseif(line MATCHES "${peculiar}" AND NOT file MATCHES "^base/os/")
      message(SEND_ERROR "src/${file} uses what belongs behind base/os:\n  ${line}")
    endif()
  endforeach()
endforeach()
