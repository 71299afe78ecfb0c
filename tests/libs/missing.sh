# A library that Heddle lacks is named as such, at its header and at the link.
# shellcheck source=tests/support/lib.bash
. "$HEDDLE_SOURCE/tests/support/lib.bash"
unset LIBRARY_PATH

for pair in cudnn.h:cuDNN cusolverRf.h:cuSolverRF; do
    echo "#include <${pair%:*}>" >header.cu
    expect_status 1 nvcc -c header.cu
    expect_contains stderr "${pair#*:}, which Heddle does not provide"
done

echo 'int main() {}' >empty.cu
expect_status 1 nvcc empty.cu -lnvgraph
expect_contains stderr "nvGRAPH, which Heddle does not provide"
