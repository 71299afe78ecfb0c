# NVIDIA's library names, as a layer over ours. They are in a folder of their own, which is on the
# loader's path only under `heddle exec`.
set(folder ${PROJECT_BINARY_DIR}/lib/heddle/stand-ins)
file(MAKE_DIRECTORY ${folder})

heddle_module(stand-ins-common DEPENDS base EXCLUDE "^(driver|nvml|mark|lacking)")
add_custom_target(stand-ins)

# stand_in(NAME VERSION TARGET [SOURCE...])
#
# Makes libNAME.so.VERSION, which depends on our library TARGET. A lookup in the one goes on to the
# other, so a function that has NVIDIA's name already needs no code here.
function(stand_in name version target)
  set(library stand-in-${name})
  add_library(${library} SHARED mark.c ${ARGN})
  add_dependencies(stand-ins ${library})
  target_link_libraries(${library} PRIVATE stand-ins-common ${target})
  target_include_directories(${library} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  # A program that was linked with NVIDIA's library asks for a symbol version named after it.
  if(NOT name MATCHES "^(cuda|nvidia-ml)$")
    set(script ${CMAKE_CURRENT_BINARY_DIR}/${name}.versions)
    file(CONFIGURE OUTPUT ${script} CONTENT "lib${name}.so.${version} {};\n")
    target_link_options(${library} PRIVATE -Wl,--version-script=${script})
  endif()
  target_link_options(${library} PRIVATE -Wl,--no-as-needed -Wl,-Bsymbolic-functions)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME ${name} SOVERSION ${version}
                        LIBRARY_OUTPUT_DIRECTORY ${folder})
endfunction()

# The name of a per-thread entry point joins a suffix from the API table to one from versions.h.
set(table ${PROJECT_SOURCE_DIR}/src/driver/api.h)
set(versions ${PROJECT_SOURCE_DIR}/include/heddle/driver_api/versions.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table} ${versions})
file(READ ${table} rows)
file(STRINGS ${versions} forms REGEX "^__HEDDLE_PER_THREAD")
foreach(form IN LISTS forms)
  string(REGEX MATCH "\\(([A-Za-z0-9_]+), [0-9]+, (_pt..)\\)" form "${form}")
  set(name ${CMAKE_MATCH_1})
  set(per_thread ${CMAKE_MATCH_2})
  string(REGEX MATCH "X\\(${name}, \"([^\"]*)\"" row "${rows}")
  string(APPEND symbols "PER_THREAD(${name}, \"${name}${CMAKE_MATCH_1}${per_thread}\")\n")
endforeach()
file(CONFIGURE OUTPUT per_thread_symbols.def CONTENT "${symbols}")

stand_in(cuda 1 libheddle driver.c lacking/driver.c)
stand_in(cudart 13 libheddle lacking/runtime.c)
stand_in(nvidia-ml 1 heddle-nvml nvml.c lacking/nvml.c)
stand_in(nvrtc 13 libheddle-nvrtc lacking/nvrtc.c)
stand_in(nvJitLink 13 heddle-jitlink lacking/jitlink.c)
stand_in(nvvm 4 libheddle-nvvm)
stand_in(cublas 13 heddle-blas lacking/blas.c)
stand_in(cublasLt 13 heddle-blas lacking/blas_lt.c)
stand_in(cufft 12 heddle-fft lacking/fft.c)
stand_in(curand 10 heddle-rand lacking/rand.c)
stand_in(cusolver 12 heddle-solver lacking/solver.c)
stand_in(cusparse 12 heddle-sparse lacking/sparse.c)
stand_in(nccl 2 heddle-nccl)
