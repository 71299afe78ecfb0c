# shellcheck source=tests/support/lib.bash
# Every pass has a text test that runs it, and a row in the manual.
. "$HEDDLE_SOURCE/tests/support/lib.bash"

"$HEDDLE_BUILD/libexec/heddle/heddle-as" --list-passes >passes
expect_contains passes simplify
while read -r pass _; do
    grep -qsE "^; passes: (.*,)?$pass(,|\$)" "$HERE/$pass.ir" ||
        fail "the pass '$pass' needs a test in tests/passes/$pass.ir"
    expect_contains "$HEDDLE_SOURCE/docs/ir.md" "| \`$pass\` |"
done <passes
