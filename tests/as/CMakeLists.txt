heddle_unit_test(shapes DEPENDS vectorize)
heddle_unit_test(graphs DEPENDS opt)
heddle_cases()
