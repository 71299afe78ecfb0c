// Files and C++ streams can use a pinned page that the device is using too, with every signal
// blocked. The programs that a checked one starts inherit no restriction from the checker.
// expect: none
#include <signal.h>
#include <sys/prctl.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>

__global__ void fill(char *bytes) { bytes[threadIdx.x] = 2; }

int main()
{
    const int used = 100, part = 1 << 16;
    const int had_restriction = prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0);
    char *pinned;
    cudaMallocHost(&pinned, used + part);
    char *free_part = pinned + used;
    for (int i = 0; i < part; i++)
        free_part[i] = 1;
    fill<<<1, used>>>(pinned);

    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    bool works = std::ofstream("/dev/null").write(free_part, part).good();
    works &= std::ifstream("/dev/zero").read(free_part, part).good();
    FILE *zeros = fopen("/dev/zero", "r");
    works &= fread(free_part, 1, part, zeros) == part;
    sigprocmask(SIG_SETMASK, &before, nullptr);

    cudaDeviceSynchronize();
    works &= pinned[0] == 2 && free_part[part - 1] == 0;
    if (!works || prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) != had_restriction)
        abort();
    cudaFreeHost(pinned);
}
