heddle_cases(SLOW cub thrust libcudacxx large_algorithms debian_thrust implied_names)
