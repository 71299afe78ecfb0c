heddle_unit_test(clock DEPENDS check-layer)
heddle_unit_test(history DEPENDS check-layer)
heddle_cases(SLOW correct_programs libraries mpi)
