heddle_library(rand AS curand)
target_compile_options(heddle-rand PRIVATE -fno-math-errno)

# Joe and Kuo's direction numbers, from SciPy's copy of their table.
heddle_find_source(HEDDLE_SOBOL scipy/stats/_sobol_direction_numbers.npz)
add_custom_command(OUTPUT poly.inc vinit.inc DEPENDS ${HEDDLE_SOBOL} sobol_table.sh
                   COMMAND ${CMAKE_COMMAND} -E tar xf ${HEDDLE_SOBOL}
                   COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/sobol_table.sh)
target_sources(heddle-rand PRIVATE poly.inc vinit.inc)
target_include_directories(heddle-rand PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

find_file(HEDDLE_SOBOL_LICENSE NAMES _sobol_direction_numbers.npz.license copyright REQUIRED
          PATHS ${source_folders} /usr/share/doc/python3-scipy NO_DEFAULT_PATH
          NO_CMAKE_FIND_ROOT_PATH)
file(READ ${HEDDLE_SOBOL_LICENSE} licence)
file(WRITE ${licenses}/sobol-direction-numbers
     "Sobol's direction numbers are the table new-joe-kuo-6.21201, copyright (c) 2008 Frances Y. Kuo\n"
     "and Stephen Joe, under a three-clause BSD licence. Heddle takes them from SciPy, whose licence\n"
     "follows.\n\n${licence}")
