heddle_cases(SLOW all_times example streams)
