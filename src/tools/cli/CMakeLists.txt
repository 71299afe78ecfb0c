heddle_module(cli DEPENDS base cache cc check-report driver prof-command smi)
heddle_program(heddle bin DEPENDS cli)
# The CPU driver fills its table through weak references, which pull nothing from an archive.
target_sources(heddle PRIVATE $<TARGET_OBJECTS:driver>)

# A tree shaped like NVIDIA's toolkit, made of relative links, for `heddle exec` to name.
set(toolkit ${PROJECT_BINARY_DIR}/lib/heddle/cuda)
file(MAKE_DIRECTORY ${toolkit}/bin ${toolkit}/lib64/stubs ${toolkit}/nvvm/libdevice
     ${toolkit}/nvvm/lib64)
file(CREATE_LINK ../../../include/heddle ${toolkit}/include SYMBOLIC)
file(CREATE_LINK lib64 ${toolkit}/lib SYMBOLIC)
# Meson looks for these.
set(target ${toolkit}/targets/${CMAKE_SYSTEM_PROCESSOR}-linux)
file(MAKE_DIRECTORY ${target})
file(CREATE_LINK ../../include ${target}/include SYMBOLIC)
file(CREATE_LINK ../../lib64 ${target}/lib SYMBOLIC)
file(STRINGS ../../compiler/driver/options.h release REGEX "^#define CUDA_(MAJOR|MINOR|BUILD) ")
string(REGEX MATCHALL "[0-9]+" release "${release}")
list(JOIN release . release)
file(WRITE ${toolkit}/version.txt "CUDA Version ${release}\n")
file(CREATE_LINK ../../../libdevice.bc ${toolkit}/nvvm/libdevice/libdevice.10.bc SYMBOLIC)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS commands.def)
file(READ commands.def table)
string(REGEX MATCHALL "COMMAND\\([a-z_]+,[ \n]*\"[^\"]*\"" rows "${table}")
foreach(row IN LISTS rows)
  string(REGEX REPLACE ".*\"(.*)\"" "\\1" names "${row}")
  separate_arguments(names)
  foreach(name IN LISTS names)
    file(CREATE_LINK ../../../../bin/heddle ${toolkit}/bin/${name} SYMBOLIC)
  endforeach()
endforeach()

heddle_link_names(libheddle.so.1 libcudart.so libcudart_static.a libcuda.so libnvToolsExt.so)
heddle_link_names(libheddle-nvrtc.so.1 libnvrtc.so libnvrtc_static.a)
heddle_link_names(libheddle-nvvm.so.1 libnvvm.so)
file(CREATE_LINK ../../../../libheddle-nvvm.so.1 ${toolkit}/nvvm/lib64/libnvvm.so SYMBOLIC)
file(CREATE_LINK ../../../../include/heddle ${toolkit}/nvvm/include SYMBOLIC)
file(CREATE_LINK ../libcuda.so ${toolkit}/lib64/stubs/libcuda.so SYMBOLIC)
# Empty. Build files name these whether or not they use them; without them a build would fail, or
# take them from NVIDIA's SDK.
foreach(name cudadevrt culibos)
  file(WRITE ${toolkit}/lib64/lib${name}.a "!<arch>\n")
endforeach()

# Precompiled headers name files by their paths, so an installation makes its own in the same way.
if(NOT CMAKE_CROSSCOMPILING AND NOT HEDDLE_SANITIZE)
  add_custom_target(precompiled-headers ALL
                    COMMAND heddle cc --precompile -gencode arch=compute_75,code=sm_75 -arch=sm_80
                    COMMAND heddle cc --precompile -O2
                    COMMAND heddle cc --precompile -O3
                    DEPENDS heddle-ir)
endif()

# ccache follows links to tell which compiler it has, so this one must lead to a file named nvcc.
set(nvcc ${PROJECT_BINARY_DIR}/libexec/heddle/nvcc)
add_custom_command(TARGET heddle POST_BUILD BYPRODUCTS ${nvcc}
                   COMMAND ${CMAKE_COMMAND} -E rm -f ${nvcc}
                   COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:heddle> ${nvcc})
file(CREATE_LINK ../../../../libexec/heddle/nvcc ${toolkit}/bin/nvcc SYMBOLIC)
