heddle_module(prof-page DEPENDS prof-report)

# The page's files become arrays, so that it needs nothing else wherever Heddle is installed.
set(arrays "")
foreach(file body.html style.css common.js timeline.js source.js warp.js prediction.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(MAKE_C_IDENTIFIER ${file} name)
  string(APPEND arrays "static const unsigned char ${name}[] = {${bytes}0};\n")
endforeach()
file(CONFIGURE OUTPUT page_files.inc CONTENT "${arrays}")
target_include_directories(prof-page PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
