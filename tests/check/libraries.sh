# No false alarm in Thrust, CUB, libcu++ or our own libraries.
cd "$HEDDLE_SOURCE/tests" || exit
python3 support/cases.py run --checked corpus/libraries/{cub,thrust,libcudacxx,cufft}*.cu
