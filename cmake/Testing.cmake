# The vocabulary of tests/*/CMakeLists.txt. docs/testing.md describes each kind of test.

enable_testing()
find_package(Python3 3.10 COMPONENTS Interpreter)
add_custom_target(unit-tests)

# heddle_test(NAME COMMAND word... [LABELS label...] [TIMEOUT seconds])
#
# Registers a command as the test FOLDER/NAME. Status 77 means skipped.
function(heddle_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TIMEOUT" "COMMAND;LABELS")
  if(NOT arg_TIMEOUT)
    set(arg_TIMEOUT 1200)
  endif()
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  set(environment
      HEDDLE=${PROJECT_BINARY_DIR}/bin/heddle
      HEDDLE_BUILD=${PROJECT_BINARY_DIR}
      HEDDLE_SOURCE=${PROJECT_SOURCE_DIR}
      HEDDLE_VERIFY=1
      HEDDLE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache)
  add_test(NAME ${folder}/${name} COMMAND ${arg_COMMAND}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${folder}/${name} PROPERTIES LABELS "${arg_LABELS}" TIMEOUT ${arg_TIMEOUT}
                       SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}")
endfunction()

# heddle_unit_test(NAME [SOURCES file...] [DEPENDS target...] [LABELS label...])
#
# Builds NAME.c and SOURCES against tests/support/test.h, as the target test-FOLDER-NAME.
function(heddle_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;DEPENDS;LABELS")
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  set(target test-${folder}-${name})
  add_executable(${target} EXCLUDE_FROM_ALL ${name}.c ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE test-support ${arg_DEPENDS})
  # One folder below the root, like bin/, so that the rest of the tree is found the same way.
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/unit
                        OUTPUT_NAME ${folder}-${name})
  add_dependencies(unit-tests ${target})
  heddle_test(${name} COMMAND ${target} LABELS unit ${arg_LABELS})
endfunction()

# heddle_cases([SLOW name...])
#
# Registers each case under the current folder: every NAME.sh, and each NAME.cu that has a
# NAME.out or an `// expect:` line.
function(heddle_cases)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "SLOW")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cu *.sh)
  foreach(file IN LISTS files)
    cmake_path(REMOVE_EXTENSION file LAST_ONLY OUTPUT_VARIABLE name)
    set(stem ${CMAKE_CURRENT_SOURCE_DIR}/${name})
    if(file MATCHES "\\.cu$")
      file(STRINGS ${file} finding REGEX "^// expect:")
      if(EXISTS ${stem}.sh OR NOT (finding OR EXISTS ${stem}.out))
        continue()
      endif()
    endif()
    set(labels case)
    if(name IN_LIST arg_SLOW)
      list(APPEND labels slow)
    endif()
    heddle_test(${name} LABELS ${labels}
                COMMAND ${Python3_EXECUTABLE} ${PROJECT_SOURCE_DIR}/tests/support/cases.py run ${file})
  endforeach()
endfunction()
