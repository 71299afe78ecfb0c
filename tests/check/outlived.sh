# Each line of outlived.cu that ends `// KIND: WORDS` gets that error, and no other line gets one.
. "$HEDDLE_SOURCE/tests/support/lib.bash"
nvcc -w -arch=sm_90 "$HERE/outlived.cu" -o app
"$HEDDLE" check --skip leak ./app mended
expect_status 66 "$HEDDLE" check --skip leak ./app
python3 - "$HERE/outlived.cu" <<'END'
import re, sys
got = {int(m[1]): (m[2], m[3]) for m in re.finditer(r":(\d+): error: ([a-z-]+): (.*)", open("stderr").read())}
for number, line in enumerate(open(sys.argv[1]), 1):
    if wanted := re.search(r"; +// ([a-z-]+): (.*)", line):
        kind, message = got.pop(number)
        assert kind == wanted[1] and wanted[2] in message, (number, kind, message)
assert not got, got
END
