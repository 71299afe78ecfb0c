# What an install holds beyond the programs, and the install itself: a copy of the build tree.
set(root ${PROJECT_BINARY_DIR})

configure_file(heddle.pc.in ${root}/lib/pkgconfig/heddle.pc @ONLY)
file(WRITE ${root}/version "${PROJECT_VERSION}\n")

foreach(file HeddleConfig.cmake RunPath.cmake)
  configure_file(${file} ${root}/lib/cmake/Heddle/${file} COPYONLY)
endforeach()
include(CMakePackageConfigHelpers)
write_basic_package_version_file(${root}/lib/cmake/Heddle/HeddleConfigVersion.cmake
                                 COMPATIBILITY AnyNewerVersion)

foreach(file Makefile deviceQuery.cpp)
  configure_file(deviceQuery/${file} ${root}/lib/heddle/cuda/samples/1_Utilities/deviceQuery/${file}
                 COPYONLY)
endforeach()

# Where Makefiles look for the samples' helper headers.
set(samples ${root}/lib/heddle/cuda/samples)
file(MAKE_DIRECTORY ${samples}/common)
file(CREATE_LINK ../../include/samples ${samples}/common/inc SYMBOLIC)
file(CREATE_LINK ../include/samples ${samples}/Common SYMBOLIC)

configure_file(cuda_gdb.py ${root}/share/heddle/gdb.py COPYONLY)
configure_file(completion.bash ${root}/share/bash-completion/completions/heddle COPYONLY)
if(NOT CMAKE_CROSSCOMPILING)
  set(page ${root}/share/man/man1/heddle.1)
  add_custom_command(OUTPUT ${page} DEPENDS heddle man.sh
                     COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/man.sh $<TARGET_FILE:heddle> ${page})
  add_custom_target(man-page ALL DEPENDS ${page})
endif()

install(DIRECTORY ${root}/bin ${root}/lib ${root}/libexec ${root}/share DESTINATION .
        USE_SOURCE_PERMISSIONS MESSAGE_NEVER REGEX "/(share/heddle/cccl|lib/heddle/(pch|private)|__pycache__)$" EXCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ DESTINATION include/heddle MESSAGE_NEVER)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples DESTINATION share/heddle MESSAGE_NEVER)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/heddle MESSAGE_NEVER)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
              ${PROJECT_SOURCE_DIR}/LICENSE
        DESTINATION share/doc/heddle)
if(HEDDLE_CCCL)
  install(DIRECTORY ${HEDDLE_CCCL}/ DESTINATION share/heddle/cccl MESSAGE_NEVER)
  install(FILES ${root}/include/heddle/cccl DESTINATION include/heddle)
endif()
if(EXISTS ${root}/lib/heddle/private)
  install(DIRECTORY ${HEDDLE_PRIVATE}/ DESTINATION lib/heddle/private MESSAGE_NEVER)
endif()
