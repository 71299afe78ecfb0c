# Each subtle mistake gets the right kind and severity, and its harmless neighbour gets nothing.
. "$HEDDLE_SOURCE/tests/support/lib.bash"
nvcc -arch=sm_90 "$HERE/subtle.cu" -o app
expect_status 66 "$HEDDLE" check --format json -o out.json ./app
python3 - <<'END'
import json
findings = json.load(open("out.json"))["findings"]
got = {(each["kernel"].split("(")[0], each["severity"], each["kind"]) for each in findings}
want = {
    ("tests_first", "warning", "race"),
    ("forgets_member", "error", "uninitialized"),
    ("syncs_before_wait", "error", "race"),
    ("never_commits", "error", "race"),
    ("leaves_store", "warning", "use-after-free"),
    ("gives_up", "error", "deadlock"),
}
assert got == want, got ^ want
END
expect_contains stderr "since it has not been committed"
expect_contains stderr "phase 0 (parity 0) of the mbarrier at byte 0 of the __shared__ variable 'barrier'"
expect_contains stderr "which lacks 3 of its 67 arrivals"
