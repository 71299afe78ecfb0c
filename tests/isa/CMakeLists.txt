set(compare ${Python3_EXECUTABLE} -B compare.py $<TARGET_FILE:libheddle>)
set(generic ${CMAKE_COMMAND} -E env HEDDLE_SPECIALIZE=never ${compare})
# A wgmma with many columns takes long to assemble.
heddle_test(generic COMMAND ${generic} "^(?!wgmma)|N = 8$|shifted")
heddle_test(wide_products COMMAND ${generic} "^wgmma" LABELS slow)
heddle_test(specialised COMMAND ${CMAKE_COMMAND} -E env HEDDLE_SPECIALIZE=always ${compare}
            LABELS slow)
