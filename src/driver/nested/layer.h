/* Kernels that launch kernels, as a layer over either device.
 *
 * Device code appends its requests to a queue (heddle/device_queue.h), and a thread of the host
 * runs them in a stream of its own. The work that follows the parent is held back in one of two
 * ways:
 *
 * - A gate is a host function that wakes the thread, and a wait for a word that the thread then
 *   writes. The CPU's streams get gates, and so do graphs on both devices.
 * - A GPU's streams get none, because NVIDIA's driver often cannot start a child while a stream is
 *   waiting. Their later work stays in a backlog on the host until the children have run. */
#pragma once

#include "driver/table.h"

void nested_wrap(DriverTable *table);

/* Whether the word at this address is one that a gate writes or waits for. */
bool nested_is_gate(CUdeviceptr address);
