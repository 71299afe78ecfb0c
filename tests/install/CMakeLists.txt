heddle_cases(SLOW packages wheel)
