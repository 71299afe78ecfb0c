/* Conditional nodes. A condition's handle is the device address of its value, which kernels store.
 * The node is one operation in its stream: it reads the value when it is reached, submits the
 * chosen body to a stream of its own, and ends when that has run. */
#pragma once

#include "driver/cpu/graph/graph.h"

/* For a new node of `graph`. Sets params->phGraph_out. */
CUresult conditional_create(Action *action, const Graph *graph,
                            CUDA_CONDITIONAL_NODE_PARAMS *params);
/* Frees the copy on failure. */
CUresult conditional_copy_bodies(Action *copy, const Action *action);
/* Whether an update may turn one into the other. */
bool conditional_is_alike(const Action *old, const Action *new);
CUresult conditional_submit(const Node *node, Stream *stream);

/* Whether every condition has a node, and every body holds only what a body may. */
CUgraphInstantiateResult conditions_judge(const Graph *graph);
/* At the start of a launch: gives each condition that has a default its value. */
CUresult conditions_reset(const Graph *graph, Stream *stream);
void conditions_release(Graph *graph);
