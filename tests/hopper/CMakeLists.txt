heddle_cases()
