/* A seccomp filter raises SIGSYS for those calls, and the handler makes them itself. */
#include "base/os/io_trap.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include "base/os/library.h"

#if defined(__x86_64__)
static const int argument_registers[] = {REG_RDI, REG_RSI, REG_RDX, REG_R10, REG_R8, REG_R9};
#define ARGUMENT(context, i) ((context)->uc_mcontext.gregs[argument_registers[i]])
#define RESULT(context) ((context)->uc_mcontext.gregs[REG_RAX])
#else
#define ARGUMENT(context, i) ((context)->uc_mcontext.regs[i])
#define RESULT(context) ((context)->uc_mcontext.regs[0])
#endif

/* The handler's own calls carry this above their descriptor, where the system does not look. */
enum { PASS = 0x48444c45 };

static IoTrap installed;

static void make_call(int signal, siginfo_t *info, void *machine)
{
    (void)signal;
    ucontext_t *context = machine;
    int saved_errno = errno, number = info->si_syscall;
    uint64_t buffer = (uint64_t)ARGUMENT(context, 1);
    long result = syscall(number, (uint64_t)PASS << 32 | (uint32_t)ARGUMENT(context, 0),
                          installed.substitute(buffer), ARGUMENT(context, 2), ARGUMENT(context, 3),
                          ARGUMENT(context, 4), ARGUMENT(context, 5));
    RESULT(context) = result < 0 ? -errno : result;
    bool fills = number == SYS_read || number == SYS_pread64 || number == SYS_recvfrom;
    if (result > 0)
        installed.moved(buffer, (size_t)result, fills, machine);
    errno = saved_errno;
}

#define LOAD(field, half)              \
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, \
             offsetof(struct seccomp_data, field) + (half) * sizeof(uint32_t))
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define ALLOW_IF(test, value) BPF_JUMP(BPF_JMP | (test) | BPF_K, (uint32_t)(value), 0, 1), ALLOW
#define ALLOW_UNLESS(test, value) BPF_JUMP(BPF_JMP | (test) | BPF_K, (uint32_t)(value), 1, 0), ALLOW
#define SKIP_IF_EQUAL(value, count) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, count, 0)

/* The filter outlasts exec, and the handler does not. So it heeds only this process's C library. */
static bool install_filter(const IoTrap *trap)
{
    enum { LOW, HIGH };
    LoadedSegment library = library_segment_at((uintptr_t)syscall);
    struct sock_filter code[] = {
        LOAD(nr, LOW),
        SKIP_IF_EQUAL(SYS_read, 6),
        SKIP_IF_EQUAL(SYS_write, 5),
        SKIP_IF_EQUAL(SYS_pread64, 4),
        SKIP_IF_EQUAL(SYS_pwrite64, 3),
        SKIP_IF_EQUAL(SYS_recvfrom, 2),
        ALLOW_UNLESS(BPF_JEQ, SYS_sendto),
        LOAD(args[1], HIGH),
        ALLOW_UNLESS(BPF_JGE, trap->start >> 32),
        ALLOW_IF(BPF_JGE, trap->end >> 32),
        LOAD(args[0], HIGH),
        ALLOW_IF(BPF_JEQ, PASS),
        LOAD(instruction_pointer, HIGH),
        ALLOW_UNLESS(BPF_JEQ, library.start >> 32),
        LOAD(instruction_pointer, LOW),
        ALLOW_UNLESS(BPF_JGE, library.start),
        ALLOW_IF(BPF_JGE, library.start + library.size),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
    };
    struct sock_fprog program = {ARRAY_LEN(code), code};
    return prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0 &&
           syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, &program) == 0;
}

bool io_trap_install(const IoTrap *trap)
{
    struct sigaction old, own = {.sa_sigaction = make_call, .sa_flags = SA_SIGINFO | SA_NODEFER};
    if (sigaction(SIGSYS, NULL, &old) != 0 || old.sa_handler != SIG_DFL)
        return false;
    installed = *trap;
    sigaction(SIGSYS, &own, NULL);
    if (install_filter(trap))
        return true;
    sigaction(SIGSYS, &old, NULL);
    return false;
}
