/* A graph's structure. */
#include "driver/cpu/graph/graph.h"

#include <stdlib.h>

#include "driver/cpu/graph/conditional.h"
#include "driver/cpu/graph/plan.h"

static void dispose_node(void *object)
{
    Node *node = object;
    node_list_free(&node->before);
    action_free(&node->action);
}

static void dispose_graph(void *object)
{
    Graph *graph = object;
    plan_free(graph->plan);
    for (size_t i = 0; i < graph->nodes.count; i++)
        handle_close(graph->nodes.nodes[i]);
    node_list_free(&graph->nodes);
    holdings_release(graph);
    conditions_release(graph);
}

static HandleType node_type = {.size = sizeof(Node), .dispose = dispose_node};
static HandleType graph_type = {.size = sizeof(Graph), .dispose = dispose_graph};

static CUresult require(bool condition)
{
    return device_ready() ?: condition ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult graph_check(const Graph *graph, bool arguments_are_valid)
{
    return require(handle_is(graph, &graph_type) && arguments_are_valid);
}

CUresult node_check(const Node *node, bool arguments_are_valid)
{
    return require(handle_is(node, &node_type) && arguments_are_valid);
}

static bool is_in(const Graph *graph, const Node *node)
{
    return handle_is(node, &node_type) && node->graph == graph;
}

CUresult graph_check_nodes(const Graph *graph, const CUgraphNode *nodes, size_t count)
{
    CUresult status = graph_check(graph, nodes || !count);
    for (size_t i = 0; !status && i < count; i++) {
        bool is_valid = is_in(graph, nodes[i]);
        for (size_t earlier = 0; earlier < i; earlier++)
            is_valid &= nodes[earlier] != nodes[i];
        status = require(is_valid);
    }
    return status;
}

Graph *graph_new(void)
{
    return handle_new(&graph_type, NULL);
}

CUresult graph_add(Graph *graph, Action *action, const CUgraphNode *after,
                   const CUgraphEdgeData *edges, size_t count, Node **result)
{
    static _Atomic uint64_t last_id;
    Node *node = handle_new(&node_type, NULL);
    if (!node) {
        action_free(action);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    node->graph = graph;
    node->id = ++last_id;
    node->index = graph->nodes.count;
    node->action = *action;
    bool linked = true;
    for (size_t i = 0; linked && i < count; i++)
        linked = node_list_add(&node->before, after[i], edges ? &edges[i] : NULL);
    if (!linked || !node_list_add(&graph->nodes, node, NULL)) {
        handle_close(node);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    graph->has_memory_nodes |=
        action->type == CU_GRAPH_NODE_TYPE_MEM_ALLOC || action->type == CU_GRAPH_NODE_TYPE_MEM_FREE;
    graph->has_conditional_nodes |= action->type == CU_GRAPH_NODE_TYPE_CONDITIONAL;
    *result = node;
    return CUDA_SUCCESS;
}

static CUresult fill_clone(Graph *clone, const Graph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        Action action;
        Node *node;
        CUresult status = action_copy(&action, &graph->nodes.nodes[i]->action);
        if (status || (status = graph_add(clone, &action, NULL, NULL, 0, &node)))
            return status;
        node->original_id = graph->nodes.nodes[i]->id;
    }
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const NodeList *before = &graph->nodes.nodes[i]->before;
        for (size_t e = 0; e < before->count; e++)
            if (!node_list_add(&clone->nodes.nodes[i]->before,
                               clone->nodes.nodes[before->nodes[e]->index], &before->edges[e]))
                return CUDA_ERROR_OUT_OF_MEMORY;
    }
    return holdings_copy(clone, graph) ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult graph_clone(const Graph *graph, Graph **result)
{
    Graph *clone = graph_new();
    CUresult status = clone ? fill_clone(clone, graph) : CUDA_ERROR_OUT_OF_MEMORY;
    if (!status)
        *result = clone;
    else if (clone)
        handle_close(clone);
    return status;
}

bool graph_is_unique(const Graph *graph)
{
    return graph->has_memory_nodes || graph->has_conditional_nodes;
}

static Node *find_clone_within(const Action *action, const Node *original)
{
    Node *found = action->child ? graph_find_clone(action->child, original) : NULL;
    for (unsigned i = 0; !found && i < action->body_count; i++)
        found = graph_find_clone(action->bodies[i], original);
    return found;
}

Node *graph_find_clone(const Graph *graph, const Node *original)
{
    const NodeList *all = &graph->nodes;
    if (original->index < all->count && all->nodes[original->index]->original_id == original->id)
        return all->nodes[original->index];
    for (size_t i = 0; i < all->count; i++) {
        Node *node = all->nodes[i];
        Node *found =
            node->original_id == original->id ? node : find_clone_within(&node->action, original);
        if (found)
            return found;
    }
    return NULL;
}

typedef struct Visit {
    enum { UNSEEN, OPEN, PLACED } state;
    bool has_dependents;
    size_t next_edge;
    Node *from;
} Visit;

/* Depth first, without recursion: a captured chain may be very long. False at a cycle. */
static bool place_ancestors(Node *node, Visit *visits, Node **order, size_t *placed)
{
    while (node) {
        Visit *visit = &visits[node->index];
        visit->state = OPEN;
        if (visit->next_edge == node->before.count) {
            visit->state = PLACED;
            order[(*placed)++] = node;
            node = visit->from;
            continue;
        }
        Node *next = node->before.nodes[visit->next_edge++];
        if (visits[next->index].state == OPEN)
            return false;
        if (visits[next->index].state == UNSEEN) {
            visits[next->index].from = node;
            node = next;
        }
    }
    return true;
}

CUresult graph_sort(const Graph *graph, Node ***result)
{
    const NodeList *all = &graph->nodes;
    Visit *visits = calloc(all->count + 1, sizeof *visits);
    Node **order = (Node **)calloc(all->count + 1, sizeof(Node *));
    CUresult status = visits && order ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
    size_t placed = 0;
    for (size_t i = 0; !status && i < all->count; i++)
        for (size_t e = 0; e < all->nodes[i]->before.count; e++)
            visits[all->nodes[i]->before.nodes[e]->index].has_dependents = true;
    for (size_t i = 0; !status && i < all->count; i++)
        if (!visits[i].has_dependents && !place_ancestors(all->nodes[i], visits, order, &placed))
            status = CUDA_ERROR_INVALID_VALUE;
    if (!status && placed < all->count)
        status = CUDA_ERROR_INVALID_VALUE;
    free(visits);
    if (status)
        free((void *)order);
    *result = status ? NULL : order;
    return status;
}

bool graph_mark_ancestors(const Graph *graph, const NodeList *nodes, bool *marks)
{
    Node **order;
    if (graph_sort(graph, &order))
        return false;
    for (size_t i = 0; i < nodes->count; i++)
        marks[nodes->nodes[i]->index] = true;
    for (size_t i = graph->nodes.count; i-- > 0;)
        for (size_t e = 0; marks[order[i]->index] && e < order[i]->before.count; e++)
            marks[order[i]->before.nodes[e]->index] = true;
    free((void *)order);
    return true;
}

CUresult cpu_cuGraphCreate(CUgraph *graph, unsigned flags)
{
    return require(graph && !flags)
               ?: (*graph = graph_new()) ? CUDA_SUCCESS
                                         : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cpu_cuGraphDestroy(CUgraph graph)
{
    CUresult status = graph_check(graph, true);
    if (status || graph->is_child || graph->is_capturing)
        return status ?: graph->is_child ? CUDA_ERROR_INVALID_VALUE : CUDA_ERROR_ILLEGAL_STATE;
    handle_close(graph);
    return CUDA_SUCCESS;
}

/* A graph with memory nodes cannot lose a part. */
static CUresult check_no_memory_nodes(const Graph *graph)
{
    return graph->has_memory_nodes ? CUDA_ERROR_NOT_SUPPORTED : CUDA_SUCCESS;
}

CUresult cpu_cuGraphClone(CUgraph *clone, CUgraph graph)
{
    return graph_check(graph, clone)
               ?: graph_is_unique(graph) ? CUDA_ERROR_NOT_SUPPORTED
                                         : graph_clone(graph, clone);
}

CUresult cpu_cuGraphNodeFindInClone(CUgraphNode *found, CUgraphNode original, CUgraph clone)
{
    return graph_check(clone, found)
               ?: node_check(original, true)
               ?: require((*found = graph_find_clone(clone, original)) != NULL);
}

CUresult cpu_cuGraphDestroyNode(CUgraphNode node)
{
    CUresult status = node_check(node, true) ?: check_no_memory_nodes(node->graph);
    if (status || node->graph->is_capturing)
        return status ?: CUDA_ERROR_ILLEGAL_STATE;
    NodeList *all = &node->graph->nodes;
    node_list_remove(all, node->index);
    for (size_t i = 0; i < all->count; i++) {
        NodeList *before = &all->nodes[i]->before;
        all->nodes[i]->index = i;
        node_list_remove(before, node_list_find(before, node));
    }
    handle_close(node);
    return CUDA_SUCCESS;
}

static bool has_edge(const Node *from, const Node *to)
{
    return node_list_find(&to->before, from) < to->before.count;
}

static void remove_edges(const CUgraphNode *from, const CUgraphNode *to, size_t count)
{
    for (size_t i = 0; i < count; i++)
        node_list_remove(&to[i]->before, node_list_find(&to[i]->before, from[i]));
}

CUresult cpu_cuGraphAddDependencies(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                    const CUgraphEdgeData *edges, size_t count)
{
    CUresult status = graph_check(graph, (from && to) || !count);
    for (size_t i = 0; !status && i < count; i++) {
        status = require(is_in(graph, from[i]) && is_in(graph, to[i]) && from[i] != to[i] &&
                         !has_edge(from[i], to[i]));
        if (!status && !node_list_add(&to[i]->before, from[i], edges ? &edges[i] : NULL))
            status = CUDA_ERROR_OUT_OF_MEMORY;
        if (status)
            remove_edges(from, to, i);
    }
    return status;
}

CUresult cpu_cuGraphRemoveDependencies(CUgraph graph, const CUgraphNode *from,
                                       const CUgraphNode *to, const CUgraphEdgeData *edges,
                                       size_t count)
{
    (void)edges; /* two nodes have at most one edge between them */
    CUresult status = graph_check(graph, (from && to) || !count) ?: check_no_memory_nodes(graph);
    for (size_t i = 0; !status && i < count; i++)
        status = require(is_in(graph, to[i]) && has_edge(from[i], to[i]));
    if (!status)
        remove_edges(from, to, count);
    return status;
}
