# No false alarm on the corpus or on random race-free kernels; and a missing barrier is found.
cd "$HEDDLE_SOURCE/tests" || exit
python3 support/cases.py run --checked corpus/{language,warp,apps,dialect,hopper}
python3 random/fuzz.py run --count 20 --checked
python3 random/fuzz.py run --count 10 --missing-barrier
