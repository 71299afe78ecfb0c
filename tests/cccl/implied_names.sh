# What nvcc 13.0 declares along with Thrust's containers needs no include; the rest does.
. "$HERE/../cc/cc.bash"

cat >names.cu <<'END'
#include <thrust/device_vector.h>
thrust::pair<long, int> f(int *first, int *last)
{
    thrust::advance(first, 1);
    return thrust::make_pair(thrust::distance(first, last), *thrust::make_reverse_iterator(last));
}
#ifdef SORTS
void g(int *first, int *last) { thrust::sort(first, last); }
#endif
END
expect_status 0 nvcc -c names.cu
# An added header would be read before the source's own settings.
sed '1i #define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_CPP' names.cu >configured.cu
nvcc -c configured.cu 2>stderr || true
expect_lacks stderr redefined
expect_refusal "'sort'" -- nvcc -DSORTS -c names.cu
