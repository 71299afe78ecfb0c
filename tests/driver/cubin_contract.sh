# shellcheck shell=bash
# A stored cubin is trusted if it has our CUBIN_VERSION, so that must rise when the contract changes.
. "$HEDDLE_SOURCE/tests/support/lib.bash"
cd "$HEDDLE_SOURCE/src" || exit

# What generated code and the driver both rely on, without its comments and layout.
digest=$(python3 - format/cubin/{cubin,services,images,counters,probes,check_hooks,deferred,tensor_map}.h \
    kernel_rt/routines/{routines,fragment}.h <<'PYTHON'
import hashlib, pathlib, re, sys
text = "".join(pathlib.Path(path).read_text() for path in sys.argv[1:])
text = re.sub(r"/\*.*?\*/|#include[^\n]*|[\s\\]", "", text, flags=re.S)
print(hashlib.sha256(text.encode()).hexdigest()[:16])
PYTHON
)
version=$(grep -oP '\bCUBIN_VERSION = \K[0-9]+' format/cubin/cubin.h)

grep -qx "$version $digest" "$HERE/cubin_contract.txt" ||
    fail "the cubin contract has changed: raise CUBIN_VERSION, and add the line that this test then" \
        "names to cubin_contract.txt (now '$version $digest')"
expect_equal "$(grep -v '^#' "$HERE/cubin_contract.txt" | cut -d' ' -f1 | uniq -d)" ""
