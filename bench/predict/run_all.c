/* Calls `main` in each shared object that is named, so that one profiler's session sees them all. */
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        void *program = dlopen(argv[i], RTLD_NOW);
        if (!program) {
            fprintf(stderr, "%s\n", dlerror());
            return 1;
        }
        printf("program %s\n", argv[i]);
        fflush(stdout);
        ((int (*)(int, char **))dlsym(program, "main"))(1, &argv[i]);
    }
    return 0;
}
