# heddle_fuzzer(NAME LIBRARY...)
#
# NAME.c is a libFuzzer target under HEDDLE_FUZZ. In any build, a test runs it on each file of
# seeds/NAME, which holds starting points and every input that ever crashed it.
function(heddle_fuzzer name)
  add_executable(fuzz-${name} EXCLUDE_FROM_ALL ${name}.c)
  target_link_libraries(fuzz-${name} PRIVATE base ${ARGN})
  if(HEDDLE_FUZZ)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(fuzz-${name} PRIVATE replay.c)
  endif()
  add_dependencies(unit-tests fuzz-${name})
  file(GLOB seeds CONFIGURE_DEPENDS seeds/${name}/*)
  heddle_test(${name} COMMAND fuzz-${name} ${seeds} LABELS unit)
endfunction()

heddle_fuzzer(fatbin fatbin)
heddle_fuzzer(ir pipeline)
heddle_fuzzer(options cc -Wl,--wrap=file_exists,--wrap=file_read)
heddle_fuzzer(ptx from-ptx)
heddle_fuzzer(trace prof-page)
