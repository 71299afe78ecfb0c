# The report, the status and the options of `heddle check`, and compute-sanitizer's.
. "$HEDDLE_SOURCE/tests/support/lib.bash"
cp "$HERE/mistakes.cu" .
nvcc mistakes.cu -o app
kinds() { sed -n 's/.*: error: \([a-z-]*\): .*/\1/p' "${1:-stderr}" | xargs; }
check() { expect_status "$1" "$HEDDLE" check "${@:2}"; }

check 0 ./app
expect_equal "$(cat stderr)" ""
check 5 ./app 5

check 66 ./app overrun collide overrun leak
expect_equal "$(kinds)" "out-of-bounds race leak"
expect_contains stderr "mistakes.cu:5: error: out-of-bounds: a thread writes 4 bytes at byte 120,"
expect_contains stderr "5 | __global__ void overrun"
expect_contains stderr "in kernel overrun(int*), block (0,0,0), thread (30,0,0)"
expect_contains stderr "4 times in all"
expect_contains stderr "mistakes.cu:17: note: cudaMalloc made the allocation here"
expect_contains stderr "mistakes.cu:19: note: the kernel was launched here"
expect_contains stderr "heddle check: 3 errors"

check 0 ./app agree
expect_contains stderr "mistakes.cu:9: warning: race: "

check 66 --only race,leak ./app overrun collide
expect_equal "$(kinds)" race
check 66 --skip=race ./app overrun collide
expect_equal "$(kinds)" out-of-bounds
check 9 --error-exitcode 9 ./app overrun
check 66 --print-limit 1 ./app overrun collide
expect_equal "$(kinds)" out-of-bounds
check 66 -O2 mistakes.cu --skip race -- overrun collide
expect_equal "$(kinds)" out-of-bounds

printf '# known\nrace: collide\n*:mistakes.cu:23\nleak:overrun\n' >known
check 66 --suppressions known ./app overrun collide leak
expect_equal "$(kinds)" out-of-bounds
expect_contains stderr "1 error, 2 suppressed"
echo "collide" >known
check 2 --suppressions known ./app
expect_contains stderr "known:1: error: "

check 66 --format json ./app overrun agree
python3 - <<'END'
import json
report = json.load(open("stderr"))
error, warning = report["findings"]
assert (report["errors"], report["warnings"], warning["severity"]) == (1, 1, "warning"), report
assert (error["kind"], error["line"], error["thread"]) == ("out-of-bounds", 5, [30, 0, 0]), error
END
check 66 --format sarif --output out.sarif ./app collide
expect_equal "$(kinds)" race
python3 - <<'END'
import json
run = json.load(open("out.sarif"))["runs"][0]
(result,) = run["results"]
assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "race"
place = result["locations"][0]["physicalLocation"]
assert place == {"artifactLocation": {"uri": "mistakes.cu"}, "region": {"startLine": 7}}, place
END

# The compiler sees the plainest of the unwritten variables.
expect_status 0 nvcc -Werror all-warnings -c "$HEDDLE_SOURCE/tests/faults/more/uninit_local_sum.cu"
expect_contains stderr "variable 'sum' is uninitialized"

# A run that did not end well never looks clean, even where an earlier run left a clean file.
check 0 --format json -o out.json ./app
expect_contains out.json '"completed":true'
check 134 --format json -o out.json ./app crash
expect_contains out.json '"completed":false,"status":134,"failure":"the program was ended by signal 6'
check 134 --format sarif -o out.sarif ./app crash
expect_contains out.sarif '"executionSuccessful":false'
check 66 --timeout 1 --format sarif -o out.sarif sleep 60
python3 - <<'END'
import json
(invocation,) = json.load(open("out.sarif"))["runs"][0]["invocations"]
assert "time ran out" in invocation["toolExecutionNotifications"][0]["message"]["text"], invocation
END

# Descendants are checked and merged, whatever their parent makes of them; ranks are kept apart.
check 66 sh -c './app overrun; ./app; ./app overrun collide; true'
expect_equal "$(kinds)" "out-of-bounds race"
expect_contains stderr "4 times in all, in 2 processes"
check 66 --format json -o out.json sh -c 'PMI_RANK=0 ./app; PMI_RANK=1 ./app collide'
expect_contains stderr "rank 0: 0 errors"
expect_contains out.rank0.json '"errors":0'
expect_contains out.rank1.json '"rank":1'
check 66 true
expect_contains stderr "nothing was checked"

check 66 --timeout 3 ./app wander
expect_contains stderr "mistakes.cu:12: error: timeout: time ran out while kernel wander(int*)"

check 127 ./missing
check 2 --only races ./app
check 2 --timeout soon ./app
check 2 --format
check 2 --tool racecheck ./app

expect_status 66 cuda-memcheck ./app overrun
expect_contains stdout "========= ERROR SUMMARY: 1 error"
expect_status 0 compute-sanitizer ./app leak
expect_contains stdout "========= ERROR SUMMARY: 0 errors"
expect_status 1 compute-sanitizer --tool memcheck --leak-check full --error-exitcode 1 --padding 32 \
    ./app leak collide
expect_equal "$(kinds)" leak
expect_status 66 compute-sanitizer --tool=racecheck --log-file log ./app overrun collide
expect_equal "$(kinds log)" race
expect_contains log "========= RACECHECK SUMMARY: 1 hazard displayed (1 error, 0 warnings)"
expect_status 66 compute-sanitizer --kernel-name kns=coll ./app overrun collide
expect_equal "$(kinds)" race
