#include "libs/nccl/id.h"

#include <errno.h>
#include <ifaddrs.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Its last byte is the version of what ranks send each other. */
static const uint64_t ID_MAGIC = 0x6865646c6e636301;

static_assert(sizeof(JobId) <= sizeof(ncclUniqueId), "a JobId must fit an ncclUniqueId");

ncclResult_t random_fill(void *bytes, size_t size)
{
    if (getentropy(bytes, size) != 0)
        return FAIL(ncclSystemError, "the system gives no random bytes: %s", strerror(errno));
    return ncclSuccess;
}

static long number_in(const char *variable)
{
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

/* Launchers say how many processes the job has, and how many of them are on this host. */
static bool job_spans_hosts(void)
{
    static const char *const counts[][2] = {{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE"},
                                            {"PMI_SIZE", "MPI_LOCALNRANKS"},
                                            {"MV2_COMM_WORLD_SIZE", "MV2_COMM_WORLD_LOCAL_SIZE"},
                                            {"WORLD_SIZE", "LOCAL_WORLD_SIZE"}};
    for (size_t i = 0; i < ARRAY_LEN(counts); i++)
        if (number_in(counts[i][1]) > 0)
            return number_in(counts[i][0]) > number_in(counts[i][1]);
    return number_in("SLURM_STEP_NUM_NODES") > 1;
}

/* As NCCL_SOCKET_IFNAME is documented: prefixes between commas, or whole names after a '='. After
 * a '^' they are the interfaces to avoid. */
static bool is_chosen(const char *name, const char *choice)
{
    bool avoids = *choice == '^';
    choice += avoids;
    bool is_exact = *choice == '=';
    for (choice += is_exact; *choice; choice += *choice == ',') {
        size_t length = strcspn(choice, ",");
        if (length && strncmp(name, choice, length) == 0 && !(is_exact && name[length]))
            return !avoids;
        choice += length;
    }
    return avoids;
}

static const struct in_addr *address_of(const struct ifaddrs *interface)
{
    bool is_usable = interface->ifa_addr && interface->ifa_addr->sa_family == AF_INET &&
                     (interface->ifa_flags & IFF_UP);
    return is_usable ? &((const struct sockaddr_in *)interface->ifa_addr)->sin_addr : NULL;
}

/* Loopback serves only if the choice leaves nothing else. */
static bool find_address(const char *choice, struct in_addr *address)
{
    struct ifaddrs *all;
    if (getifaddrs(&all) != 0)
        return false;
    bool found = false;
    for (const struct ifaddrs *each = all; each; each = each->ifa_next) {
        if (!address_of(each) || !is_chosen(each->ifa_name, choice))
            continue;
        *address = *address_of(each);
        found = true;
        if (!(each->ifa_flags & IFF_LOOPBACK))
            break;
    }
    freeifaddrs(all);
    return found;
}

bool interface_with(struct in_addr address, char name[IF_NAMESIZE])
{
    struct ifaddrs *all;
    if (getifaddrs(&all) != 0)
        return false;
    const struct ifaddrs *each = all;
    while (each && !(address_of(each) && address_of(each)->s_addr == address.s_addr))
        each = each->ifa_next;
    bool found = each;
    if (each)
        snprintf(name, IF_NAMESIZE, "%s", each->ifa_name);
    freeifaddrs(all);
    return found;
}

ncclResult_t id_make(JobId *id)
{
    *id = (JobId){
        ID_MAGIC, {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)}, {{0}}};
    const char *choice = getenv("NCCL_SOCKET_IFNAME"), *fixed = getenv("NCCL_COMM_ID");
    if (fixed && *fixed)
        return FAIL(ncclInvalidUsage, "NCCL_COMM_ID is not supported on the CPU, since it holds no "
                                      "secret; give every rank the id from ncclGetUniqueId");
    if (choice && *choice) {
        if (!find_address(choice, &id->address.sin_addr))
            return FAIL(
                ncclInvalidUsage,
                "NCCL_SOCKET_IFNAME is '%s', and no such interface is up with an IPv4 address",
                choice);
    } else if (job_spans_hosts() && !find_address("^lo,docker,virbr", &id->address.sin_addr)) {
        return FAIL(ncclSystemError, "the job spans hosts, and this one has no network interface "
                                     "with an IPv4 address; name one in NCCL_SOCKET_IFNAME");
    }
    return random_fill(&id->secret, sizeof id->secret);
}

void id_write(const JobId *id, ncclUniqueId *unique)
{
    *unique = (ncclUniqueId){{0}};
    memcpy(unique, id, sizeof *id);
}

ncclResult_t id_read(const ncclUniqueId *unique, JobId *id)
{
    memcpy(id, unique, sizeof *id);
    if (id->magic != ID_MAGIC)
        return FAIL(ncclInvalidArgument,
                    "the id is not one that ncclGetUniqueId made on the CPU; call it on one rank, "
                    "and pass all %d bytes to the others",
                    NCCL_UNIQUE_ID_BYTES);
    return ncclSuccess;
}
