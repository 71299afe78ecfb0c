// Thrust sorts and scans a million keys. ../first-run compares the first run with a warm one.
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

int main() {
    const unsigned n = 1 << 20;
    thrust::host_vector<unsigned> keys(n);
    for (unsigned i = 0; i < n; i++) keys[i] = i * 2654435761u % n;
    thrust::device_vector<unsigned> x = keys;
    thrust::sort(x.begin(), x.end());
    thrust::inclusive_scan(x.begin(), x.end(), x.begin());
    return x[1000] != 1000 * 1001 / 2;
}
