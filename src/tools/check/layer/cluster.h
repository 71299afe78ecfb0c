/* Clusters: their barrier, and accesses to the shared memory of other blocks. The blocks of one
 * cluster take turns on one worker, so they need no lock among themselves. */
#pragma once

#include "tools/check/layer/access.h"

void cluster_install_services(CubinService *services[CUBIN_SERVICE_COUNT]);

void cluster_begin_block(Block *block);
/* Reports the accesses to its shared memory that it did not wait for. */
void cluster_end_block(Block *block);
/* Frees the clusters that a fault left unfinished. */
void cluster_end_launch(Launch *launch);

/* The other running block of the cluster whose shared memory has this address; or NULL. */
Block *cluster_peer_at(const Block *block, uint64_t address);
/* If the lane's address is of a block that has ended or not begun, reports that and returns true.
 */
bool cluster_report_absent_peer(const Access *access, uint32_t lane);
/* For an access whose target has a peer. */
void cluster_note_remote_access(const Access *access);
