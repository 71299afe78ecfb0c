# The walk-through of docs/prediction.md: each kernel is right, and faster than the one before.
. "$HEDDLE_SOURCE/tests/support/lib.bash"

expect_status 0 nvprof --emulate h100 "$HEDDLE_SOURCE/examples/09_faster_matrix_multiply.cu"
expect_equal "$(grep -c ' right, ' stdout)" 5
expect_equal "$(awk '{ print $(NF - 1) }' stdout)" "$(awk '{ print $(NF - 1) }' stdout | sort -rnu)"
tr -s ' \n' ' ' <stderr >remarks
while read -r remark; do
    expect_contains remarks "$remark"
done < <(sed -n 's/^> //p' "$HEDDLE_SOURCE/docs/prediction.md")
