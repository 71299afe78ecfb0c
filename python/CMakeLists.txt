# The package goes in lib/heddle/python, which `heddle exec` puts on PYTHONPATH.
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} sitecustomize.py heddle/*)
list(FILTER files EXCLUDE REGEX "__pycache__")
foreach(file IN LISTS files)
  set(copy ${PROJECT_BINARY_DIR}/lib/heddle/python/${file})
  add_custom_command(OUTPUT ${copy} DEPENDS ${file} VERBATIM
                     COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${copy})
  list(APPEND copies ${copy})
endforeach()
# PyTorch's adapter is compiled on the user's machine.
configure_file(${PROJECT_SOURCE_DIR}/src/driver/library_call.h
               ${PROJECT_BINARY_DIR}/lib/heddle/python/heddle/_clients/pytorch/library_call.h COPYONLY)
add_custom_target(python-package ALL DEPENDS ${copies})
