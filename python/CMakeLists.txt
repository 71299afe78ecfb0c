# The package goes in lib/heddle/python, which `heddle exec` puts on PYTHONPATH.
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} sitecustomize.py heddle/*)
list(FILTER files EXCLUDE REGEX "__pycache__")
foreach(file IN LISTS files)
  set(copy ${PROJECT_BINARY_DIR}/lib/heddle/python/${file})
  add_custom_command(OUTPUT ${copy} DEPENDS ${file} VERBATIM
                     COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${copy})
  list(APPEND copies ${copy})
endforeach()
add_custom_target(python-package ALL DEPENDS ${copies})
