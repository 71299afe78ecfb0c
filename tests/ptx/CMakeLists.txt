foreach(name parse refusals limits link)
  heddle_unit_test(${name} SOURCES text.c DEPENDS from-ptx)
endforeach()
heddle_cases(SLOW limits_in_bounded_memory)
