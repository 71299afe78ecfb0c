# The same as times.sh, for every recorded kernel.
. "$HEDDLE_SOURCE/tests/support/lib.bash"
"$HEDDLE_SOURCE/bench/predict/accuracy" --kept-aside
