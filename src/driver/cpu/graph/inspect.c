/* Listing and drawing a graph's nodes and edges. */
#include <stdio.h>

#include "driver/cpu/graph/graph.h"
#include "driver/cpu/module/module.h"

/* The caller's arrays, any of which may be absent. With none, only the count is wanted. */
typedef struct Listing {
    CUgraphNode *from, *to;
    CUgraphEdgeData *edges;
    size_t *count;
    size_t found;
    bool is_lossy;
} Listing;

static void put(Listing *listing, size_t index, Node *from, Node *to, CUgraphEdgeData edge)
{
    if (listing->from)
        listing->from[index] = from;
    if (listing->to)
        listing->to[index] = to;
    if (listing->edges)
        listing->edges[index] = edge;
    else if (listing->from || listing->to)
        listing->is_lossy |= edge.from_port || edge.to_port || edge.type;
}

static void list(Listing *listing, Node *from, Node *to, CUgraphEdgeData edge)
{
    if ((listing->from || listing->to) && listing->found < *listing->count)
        put(listing, listing->found, from, to, edge);
    listing->found++;
}

static CUresult finish(Listing *listing)
{
    bool fills = listing->from || listing->to;
    for (size_t i = listing->found; fills && i < *listing->count; i++)
        put(listing, i, NULL, NULL, (CUgraphEdgeData){0});
    *listing->count = fills ? min_u64(listing->found, *listing->count) : listing->found;
    return listing->is_lossy ? CUDA_ERROR_LOSSY_QUERY : CUDA_SUCCESS;
}

static CUresult list_nodes(const Graph *graph, bool only_roots, Listing *listing)
{
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (!only_roots || graph->nodes.nodes[i]->before.count == 0)
            list(listing, graph->nodes.nodes[i], NULL, (CUgraphEdgeData){0});
    return finish(listing);
}

static void list_edges_into(Node *to, const Node *only_from, Listing *listing)
{
    for (size_t e = 0; e < to->before.count; e++)
        if (!only_from || to->before.nodes[e] == only_from)
            list(listing, to->before.nodes[e], to, to->before.edges[e]);
}

static CUresult list_edges(const Graph *graph, const Node *only_from, Listing *listing)
{
    for (size_t i = 0; i < graph->nodes.count; i++)
        list_edges_into(graph->nodes.nodes[i], only_from, listing);
    return finish(listing);
}

CUresult cpu_cuGraphGetNodes(CUgraph graph, CUgraphNode *nodes, size_t *count)
{
    return graph_check(graph, count)
               ?: list_nodes(graph, false, &(Listing){.from = nodes, .count = count});
}

CUresult cpu_cuGraphGetRootNodes(CUgraph graph, CUgraphNode *nodes, size_t *count)
{
    return graph_check(graph, count)
               ?: list_nodes(graph, true, &(Listing){.from = nodes, .count = count});
}

CUresult cpu_cuGraphGetEdges(CUgraph graph, CUgraphNode *from, CUgraphNode *to,
                             CUgraphEdgeData *edges, size_t *count)
{
    Listing listing = {.from = from, .to = to, .edges = edges, .count = count};
    return graph_check(graph, count && !from == !to) ?: list_edges(graph, NULL, &listing);
}

CUresult cpu_cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode *nodes,
                                        CUgraphEdgeData *edges, size_t *count)
{
    Listing listing = {.from = nodes, .edges = edges, .count = count};
    CUresult status = node_check(node, count);
    if (status)
        return status;
    list_edges_into(node, NULL, &listing);
    return finish(&listing);
}

CUresult cpu_cuGraphNodeGetDependentNodes(CUgraphNode node, CUgraphNode *nodes,
                                          CUgraphEdgeData *edges, size_t *count)
{
    Listing listing = {.to = nodes, .edges = edges, .count = count};
    return node_check(node, count) ?: list_edges(node->graph, node, &listing);
}

CUresult cpu_cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType *type)
{
    CUresult status = node_check(node, type);
    if (!status)
        *type = node->action.type;
    return status;
}

static void draw_details(FILE *file, const Action *action)
{
    const Work *work = &action->work;
    if (action->storage) {
        const CUDA_KERNEL_NODE_PARAMS *p = &work->kernel.params;
        fprintf(file, "\\n%s\\n<<<(%u,%u,%u), (%u,%u,%u), %u>>>", p->func->kernel->name,
                p->gridDimX, p->gridDimY, p->gridDimZ, p->blockDimX, p->blockDimY, p->blockDimZ,
                p->sharedMemBytes);
    } else if (work->kind == WORK_LIBRARY) {
        fprintf(file, "\\n%s", work->library->name);
    } else if (work->kind == WORK_COPY) {
        const CUDA_MEMCPY3D *copy = &work->copy.params;
        fprintf(file, "\\n%zu bytes", copy->WidthInBytes * copy->Height * copy->Depth);
    } else if (work->kind == WORK_FILL) {
        fprintf(file, "\\n%zu bytes of 0x%x",
                work->fill.width * work->fill.height * work->fill.elementSize, work->fill.value);
    }
}

static void draw(FILE *file, const Graph *graph)
{
    static const char *const names[] = {
        "KERNEL",       "MEMCPY", "MEMSET", "HOST",      "GRAPH",    "EMPTY",        "EVENT_WAIT",
        "EVENT_RECORD", "",       "",       "MEM_ALLOC", "MEM_FREE", "BATCH_MEM_OP", "CONDITIONAL"};
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.nodes[i];
        unsigned long long id = node->id;
        fprintf(file, "node_%llu [shape=box label=\"%zu: %s", id, i, names[node->action.type]);
        draw_details(file, &node->action);
        fputs("\"];\n", file);
        for (size_t e = 0; e < node->before.count; e++)
            fprintf(file, "node_%llu -> node_%llu;\n",
                    (unsigned long long)node->before.nodes[e]->id, id);
        if (node->action.child) {
            fprintf(file, "subgraph cluster_%llu {\nlabel=\"graph of node %zu\";\n", id, i);
            draw(file, node->action.child);
            fputs("}\n", file);
        }
        for (unsigned body = 0; body < node->action.body_count; body++) {
            fprintf(file, "subgraph cluster_%llu_%u {\nlabel=\"body %u of node %zu\";\n", id, body,
                    body, i);
            draw(file, node->action.bodies[body]);
            fputs("}\n", file);
        }
    }
}

CUresult cpu_cuGraphDebugDotPrint(CUgraph graph, const char *path, unsigned flags)
{
    (void)flags; /* they ask for detail, which is always given */
    CUresult status = graph_check(graph, path);
    FILE *file = status ? NULL : fopen(path, "we");
    if (!file)
        return status ?: CUDA_ERROR_OPERATING_SYSTEM;
    fputs("digraph dot {\n", file);
    draw(file, graph);
    fputs("}\n", file);
    bool failed = ferror(file);
    return fclose(file) || failed ? CUDA_ERROR_OPERATING_SYSTEM : CUDA_SUCCESS;
}
