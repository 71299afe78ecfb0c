heddle_cases(SLOW huge thread_sanitizer)
heddle_unit_test(ranges SOURCES ${PROJECT_SOURCE_DIR}/src/base/ranges.c DEPENDS base)
heddle_unit_test(disk_cache DEPENDS cache)
