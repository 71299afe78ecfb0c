# ccache works as a launcher, and sees changes that only the host's pass reads.
. "$HERE/cc.bash"
need ccache

unset "${!CCACHE_@}"
export CCACHE_DIR=$PWD/ccache CCACHE_CONFIGPATH=$PWD/ccache.conf
cat >app.cu <<'END'
#ifndef __CUDA_ARCH__
#include "host.h"
int main() { printf("%d", VALUE); }
#endif
END
build() {
    echo "#define VALUE $1" >host.h
    touch -d '1 minute ago' app.cu host.h
    ccache nvcc -arch=sm_80 -Xcompiler -fPIC -dc app.cu -o app.o
}
build 1
build 22
expect_prints 22 nvcc app.o -run
build 1
expect_prints 1 nvcc app.o -run
expect_equal "$(ccache --print-stats | awk '/^(direct|preprocessed)_cache_hit/ { n += $2 } END { print n }')" 1
