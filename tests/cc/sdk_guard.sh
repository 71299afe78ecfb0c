# Under heddle exec, a plain compiler gets our headers or an error, however it is pointed at an SDK.
. "$HERE/cc.bash"

sdk=$PWD/cuda-decoy
mkdir -p "$sdk"/include/{crt,nested} own
for header in crt/host_config.h cuda_runtime_api.h only_in_sdk.h nested/only_in_sdk.h; do
    echo '#define FROM_DECOY' >"$sdk/include/$header"
done
cat >ours.cpp <<'END'
#include <cuda_runtime_api.h>
#ifdef FROM_DECOY
#error read the decoy
#endif
cudaError_t status = cudaSuccess;
END
guarded() { CUDA_HOME=$sdk HEDDLE_CACHE_DIR=$PWD/cache "$HEDDLE" exec "$@"; }

for flag in -I -isystem; do
    expect_prints "" guarded g++ -Wall -Wextra -pedantic -fsyntax-only "$flag" "$sdk/include" ours.cpp
done
CPATH=$sdk/include CPLUS_INCLUDE_PATH=$sdk/include expect_prints "" guarded g++ -fsyntax-only ours.cpp

for header in only_in_sdk.h nested/only_in_sdk.h; do
    echo "#include <$header>" >theirs.c
    expect_refusal "<$header> is not among Heddle's headers" -- guarded gcc -fsyntax-only -I "$sdk/include" theirs.c
done

# A project's own header of that name is still found, and our compiler sees neither SDK nor guard.
touch own/only_in_sdk.h
echo '#include <only_in_sdk.h>' >project.c
expect_prints "" guarded gcc -fsyntax-only -isystem own project.c
printf '#if __has_include(<only_in_sdk.h>)\n#error seen\n#endif\n' >probe.c
expect_prints "" guarded nvcc -c probe.c
