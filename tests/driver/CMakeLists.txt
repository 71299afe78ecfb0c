heddle_cases(SLOW huge thread_sanitizer)
heddle_unit_test(ranges DEPENDS base)
heddle_unit_test(disk_cache DEPENDS cache)
heddle_unit_test(backlog SOURCES $<TARGET_OBJECTS:driver> DEPENDS driver)
