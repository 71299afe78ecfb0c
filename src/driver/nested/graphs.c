/* Parents in graphs. Gates are added to a graph only while an executable is made or updated from
 * it, so the program sees the nodes that it made, and its handles still name the executable's. */
#include <stdlib.h>

#include "base/map.h"
#include "driver/nested/nested.h"
#include "driver/report.h"

typedef VEC(CUgraphNode) Nodes;

/* What has been done to a graph and the graphs within it. */
typedef struct Gating {
    Arena arena;
    Nodes added;
    VEC(uint64_t) modules;
    size_t parent_count;
} Gating;

typedef struct Vertex {
    CUgraphNode node;
    VEC(struct Vertex *) dependents;
    size_t unplaced_dependencies;
} Vertex;

static CUresult read_edges(Arena *arena, CUgraph graph, const Map *vertices)
{
    size_t count = 0;
    TRY(nested_inner.cuGraphGetEdges(graph, NULL, NULL, NULL, &count));
    CUgraphNode *from = ARENA_ARRAY(arena, CUgraphNode, count);
    CUgraphNode *to = ARENA_ARRAY(arena, CUgraphNode, count);
    if (count)
        TRY(nested_inner.cuGraphGetEdges(graph, from, to,
                                         ARENA_ARRAY(arena, CUgraphEdgeData, count), &count));
    for (size_t i = 0; i < count; i++) {
        Vertex *earlier = map_get(vertices, (const void *)&from[i], sizeof(CUgraphNode));
        Vertex *later = map_get(vertices, (const void *)&to[i], sizeof(CUgraphNode));
        VEC_PUSH(arena, &earlier->dependents, later);
        later->unplaced_dependencies++;
    }
    return CUDA_SUCCESS;
}

typedef VEC(Vertex *) Order;

/* Kahn's topological sort. It leaves out the nodes of a cycle, which instantiation refuses. */
static CUresult sort_nodes(Arena *arena, CUgraph graph, Order *order)
{
    size_t count = 0;
    TRY(nested_inner.cuGraphGetNodes(graph, NULL, &count));
    CUgraphNode *nodes = ARENA_ARRAY(arena, CUgraphNode, count);
    Vertex *all = ARENA_ARRAY(arena, Vertex, count);
    Map vertices = {.arena = arena};
    if (count)
        TRY(nested_inner.cuGraphGetNodes(graph, nodes, &count));
    for (size_t i = 0; i < count; i++) {
        all[i].node = nodes[i];
        map_put(&vertices, (const void *)&nodes[i], sizeof(CUgraphNode), &all[i]);
    }
    TRY(read_edges(arena, graph, &vertices));
    for (size_t i = 0; i < count; i++)
        if (all[i].unplaced_dependencies == 0)
            VEC_PUSH(arena, order, &all[i]);
    for (uint32_t i = 0; i < order->count; i++) {
        const Vertex *placed = order->items[i];
        VEC_FOR_EACH (dependent, &placed->dependents)
            if (--(*dependent)->unplaced_dependencies == 0)
                VEC_PUSH(arena, order, *dependent);
    }
    return CUDA_SUCCESS;
}

/* The parents of one graph, each after the gate of the one before. */
typedef struct Chain {
    Gating *gating;
    CUgraph graph;
    CUgraphNode last; /* or NULL */
} Chain;

/* The leading arguments of a cuGraphAdd call. */
#define AT_END_OF(chain, node) &(node), (chain)->graph, &(chain)->last, (chain)->last != NULL

static CUresult extend(Chain *chain, CUresult added, const CUgraphNode *node)
{
    TRY(added);
    VEC_PUSH(&chain->gating->arena, &chain->gating->added, chain->last = *node);
    return CUDA_SUCCESS;
}

static CUresult add_operation(Chain *chain, const NestedModule *module,
                              CUstreamBatchMemOpParams operation)
{
    CUDA_BATCH_MEM_OP_NODE_PARAMS params = {module->context, 1, &operation, 0};
    CUgraphNode node = NULL;
    return extend(chain, nested_inner.cuGraphAddBatchMemOpNode(AT_END_OF(chain, node), &params),
                  &node);
}

static CUresult add_call(Chain *chain, CUhostFn function, NestedModule *module)
{
    CUDA_HOST_NODE_PARAMS params = {function, module};
    CUgraphNode node = NULL;
    return extend(chain, nested_inner.cuGraphAddHostNode(AT_END_OF(chain, node), &params), &node);
}

static CUresult add_empty(Chain *chain)
{
    CUgraphNode node = NULL;
    return extend(chain, nested_inner.cuGraphAddEmptyNode(AT_END_OF(chain, node)), &node);
}

static CUresult follow(const Chain *chain, CUgraphNode node)
{
    return nested_inner.cuGraphAddDependencies(chain->graph, &chain->last, &node, NULL, 1);
}

/* Puts one of the program's nodes next in the chain. */
static CUresult pass_through(Chain *chain, CUgraphNode node)
{
    TRY(follow(chain, node));
    chain->last = node;
    return CUDA_SUCCESS;
}

static CUresult hold_dependents(const Chain *chain, const Vertex *vertex)
{
    VEC_FOR_EACH (dependent, &vertex->dependents)
        TRY(follow(chain, (*dependent)->node));
    return CUDA_SUCCESS;
}

static void note_parent(Gating *gating, const NestedModule *module)
{
    gating->parent_count++;
    VEC_FOR_EACH (id, &gating->modules)
        if (*id == module->id)
            return;
    VEC_PUSH(&gating->arena, &gating->modules, module->id);
}

static CUresult find_parent(const CUDA_KERNEL_NODE_PARAMS *params, NestedModule **module)
{
    return modules_find_parent(params->func ?: (CUfunction)params->kern, module);
}

static CUresult find_parent_in(CUgraphNode node, NestedModule **module)
{
    CUDA_KERNEL_NODE_PARAMS params = {0};
    return nested_inner.cuGraphKernelNodeGetParams(node, &params) ?: find_parent(&params, module);
}

static bool calls(CUgraphNode node, CUhostFn function)
{
    CUgraphNodeType type = CU_GRAPH_NODE_TYPE_EMPTY;
    CUDA_HOST_NODE_PARAMS params = {0};
    if (!nested_inner.cuGraphNodeGetType(node, &type) && type == CU_GRAPH_NODE_TYPE_HOST)
        nested_inner.cuGraphHostNodeGetParams(node, &params);
    return params.fn == function;
}

/* A graph with memory nodes cannot lose nodes, and so keeps the gates of its first executable. */
static bool has_gate(const Vertex *vertex)
{
    VEC_FOR_EACH (dependent, &vertex->dependents)
        if (calls((*dependent)->node, server_parent_ended))
            return true;
    return false;
}

static CUresult gate_kernel(Chain *chain, const Vertex *vertex)
{
    NestedModule *module = NULL;
    TRY(find_parent_in(vertex->node, &module));
    if (!module)
        return CUDA_SUCCESS;
    note_parent(chain->gating, module);
    if (has_gate(vertex))
        return CUDA_SUCCESS;
    TRY(gate_prepare(module));
    TRY(add_operation(chain, module, gate_admission(module)));
    if (module->kernels_wait)
        TRY(add_call(chain, server_parent_began, module));
    TRY(pass_through(chain, vertex->node));
    TRY(add_call(chain, server_parent_ended, module));
    TRY(add_operation(chain, module, gate_wait(module)));
    return hold_dependents(chain, vertex);
}

static CUresult gate_graph(Gating *gating, CUgraph graph);

static CUresult gate_child_graph(Chain *chain, const Vertex *vertex)
{
    CUgraph child = NULL;
    size_t parents_before = chain->gating->parent_count;
    TRY(nested_inner.cuGraphChildGraphNodeGetGraph(vertex->node, &child));
    TRY(gate_graph(chain->gating, child));
    if (chain->gating->parent_count == parents_before)
        return CUDA_SUCCESS;
    /* Every added edge has an added node at one end, and goes when that does. */
    return add_empty(chain) ?: pass_through(chain, vertex->node) ?: add_empty(chain);
}

static CUresult gate_graph(Gating *gating, CUgraph graph)
{
    Chain chain = {gating, graph, NULL};
    Order order = {0};
    TRY(sort_nodes(&gating->arena, graph, &order));
    VEC_FOR_EACH (vertex, &order) {
        CUgraphNodeType type = CU_GRAPH_NODE_TYPE_EMPTY;
        TRY(nested_inner.cuGraphNodeGetType((*vertex)->node, &type));
        if (type == CU_GRAPH_NODE_TYPE_KERNEL)
            TRY(gate_kernel(&chain, *vertex));
        else if (type == CU_GRAPH_NODE_TYPE_GRAPH)
            TRY(gate_child_graph(&chain, *vertex));
    }
    return CUDA_SUCCESS;
}

static CUresult add_gates(Gating *gating, CUgraph graph)
{
    jmp_buf exhausted;
    gating->arena.exhausted = &exhausted;
    CUresult status = setjmp(exhausted) ? CUDA_ERROR_OUT_OF_MEMORY : gate_graph(gating, graph);
    gating->arena.exhausted = NULL;
    return status;
}

static void remove_gates(Gating *gating)
{
    while (gating->added.count)
        nested_inner.cuGraphDestroyNode(VEC_POP(&gating->added));
    arena_free(&gating->arena);
}

/* ---- Executables ---- */

/* An executable has a parent of this module. */
typedef struct Use {
    struct Use *next;
    CUgraphExec exec;
    uint64_t module;
} Use;

/* Guarded by gate_lock. */
static Use *_Atomic uses;

static CUresult add_use(CUgraphExec exec, uint64_t module)
{
    for (const Use *use = uses; use; use = use->next)
        if (use->exec == exec && use->module == module)
            return CUDA_SUCCESS;
    Use *use = malloc(sizeof *use);
    if (!use)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *use = (Use){uses, exec, module};
    uses = use;
    return CUDA_SUCCESS;
}

static CUresult add_uses(CUgraphExec exec, const Gating *gating)
{
    CUresult status = CUDA_SUCCESS;
    pthread_mutex_lock(&gate_lock);
    VEC_FOR_EACH (module, &gating->modules)
        status = status ?: add_use(exec, *module);
    pthread_mutex_unlock(&gate_lock);
    return status;
}

static void forget_uses(CUgraphExec exec)
{
    if (!uses)
        return;
    pthread_mutex_lock(&gate_lock);
    Use *first = uses;
    for (Use **link = &first, *use; (use = *link);) {
        if (use->exec == exec) {
            *link = use->next;
            free(use);
        } else {
            link = &use->next;
        }
    }
    uses = first;
    pthread_mutex_unlock(&gate_lock);
}

/* An executable that went with its context may have had the same handle. */
static CUgraphExec fresh(CUgraphExec exec)
{
    forget_uses(exec);
    return exec;
}

/* X(name, its graph, its executable once it has succeeded, parameter types...) */
#define READERS(X)                                                                             \
    X(cuGraphInstantiateWithFlags, a2, fresh(*a1), CUgraphExec *, CUgraph, unsigned long long) \
    X(cuGraphInstantiateWithParams, a2, fresh(*a1), CUgraphExec *, CUgraph,                    \
      CUDA_GRAPH_INSTANTIATE_PARAMS *)                                                         \
    X(cuGraphExecUpdate, a2, a1, CUgraphExec, CUgraph, CUgraphExecUpdateResultInfo *)          \
    X(cuGraphExecChildGraphNodeSetParams, a3, a1, CUgraphExec, CUgraphNode, CUgraph)

#define AS_GATING(name, graph, exec, ...)                                                          \
    static CUresult gating_##name(DRIVER_PARAMS(__VA_ARGS__))                                      \
    {                                                                                              \
        Gating gating = {0};                                                                       \
        CUresult status = nested_image_count ? add_gates(&gating, graph) : CUDA_SUCCESS;           \
        status = status ?: nested_inner.name(DRIVER_ARGS(__VA_ARGS__)) ?: add_uses(exec, &gating); \
        remove_gates(&gating);                                                                     \
        return status;                                                                             \
    }
READERS(AS_GATING)

static CUresult destroy(CUgraphExec exec)
{
    forget_uses(exec);
    return nested_inner.cuGraphExecDestroy(exec);
}

/* A node has a gate only if it was a parent when the executable was made. */
static CUresult check_new_kernel(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS *params)
{
    NestedModule *module = NULL, *gated = NULL;
    if (nested_image_count && params)
        TRY(find_parent(params, &module));
    if (module)
        TRY(find_parent_in(node, &gated));
    if (module == gated)
        return CUDA_SUCCESS;
    driver_say("an executable's node cannot be changed to a kernel that launches kernels; "
               "instantiate the graph again");
    return CUDA_ERROR_NOT_SUPPORTED;
}

static CUresult set_kernel(CUgraphExec exec, CUgraphNode node,
                           const CUDA_KERNEL_NODE_PARAMS *params)
{
    return check_new_kernel(node, params)
               ?: nested_inner.cuGraphExecKernelNodeSetParams(exec, node, params);
}

static CUresult set_any(CUgraphExec exec, CUgraphNode node, CUgraphNodeParams *params)
{
    if (nested_image_count && params && params->type == CU_GRAPH_NODE_TYPE_GRAPH)
        return gating_cuGraphExecChildGraphNodeSetParams(exec, node, params->graph.graph);
    if (params && params->type == CU_GRAPH_NODE_TYPE_KERNEL)
        TRY(check_new_kernel(node, &params->kernel));
    return nested_inner.cuGraphExecNodeSetParams(exec, node, params);
}

/* The lock is held. */
static CUresult for_each_module(CUgraphExec exec, CUresult (*step)(NestedModule *, CUstream),
                                CUstream stream)
{
    for (const Use *use = uses; use; use = use->next) {
        if (use->exec != exec)
            continue;
        NestedModule *module = modules_find(use->module);
        TRY(module ? step(module, stream) : CUDA_ERROR_INVALID_HANDLE);
    }
    return CUDA_SUCCESS;
}

bool graphs_has_gates(CUgraphExec exec)
{
    pthread_mutex_lock(&gate_lock);
    const Use *use = uses;
    while (use && use->exec != exec)
        use = use->next;
    pthread_mutex_unlock(&gate_lock);
    return use != NULL;
}

static CUresult enter(NestedModule *module, CUstream stream)
{
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    TRY(nested_inner.cuStreamIsCapturing(stream, &capture));
    if (capture != CU_STREAM_CAPTURE_STATUS_NONE)
        return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    return gate_prepare(module) ?: gate_enter(module, stream);
}

static CUresult launch(CUgraphExec exec, CUstream stream)
{
    if (!uses)
        return nested_inner.cuGraphLaunch(exec, stream);
    pthread_mutex_lock(&gate_lock);
    CUresult status = for_each_module(exec, enter, stream)
                          ?: nested_inner.cuGraphLaunch(exec, stream)
                          ?: for_each_module(exec, gate_leave, stream);
    pthread_mutex_unlock(&gate_lock);
    return status;
}

void graphs_wrap(DriverTable *table)
{
#define AS_ASSIGNMENT(name, ...) table->name = gating_##name;
    READERS(AS_ASSIGNMENT)
    table->cuGraphExecDestroy = destroy;
    table->cuGraphExecKernelNodeSetParams = set_kernel;
    table->cuGraphExecNodeSetParams = set_any;
    table->cuGraphLaunch = launch;
}
