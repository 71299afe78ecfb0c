heddle_cases(SLOW huge thread_sanitizer)
heddle_unit_test(ranges DEPENDS base)
heddle_unit_test(disk_cache DEPENDS cache)
