/* Graphs. As on a GPU, one thread at a time may use a graph; an executable has a lock. */
#pragma once

#include "driver/cpu/graph/graph_memory.h"

typedef struct CUgraph_st Graph;
typedef struct CUgraphNode_st Node;
typedef struct Plan Plan;
typedef struct Holding Holding;
typedef struct Condition Condition;

/* Nodes, and with each the data of the edge that comes from it. A zeroed list is empty. */
typedef struct NodeList {
    Node **nodes;
    CUgraphEdgeData *edges;
    size_t count, capacity;
} NodeList;

/* False if there is no memory. `edge` may be NULL. */
bool node_list_add(NodeList *list, Node *node, const CUgraphEdgeData *edge);
/* The count, if the node is absent. */
size_t node_list_find(const NodeList *list, const Node *node);
void node_list_remove(NodeList *list, size_t index);
void node_list_free(NodeList *list);

/* What a node does. It owns all that it points to. */
typedef struct Action {
    CUgraphNodeType type;
    Context *context;
    Work work;
    void *storage; /* a kernel's arguments */
    void *held;    /* the handle of a module, an event, a library call, or as the type says */
    Graph *child;
    Graph **bodies; /* of a conditional node */
    unsigned body_count;
    int priority;
    CUaccessPolicyWindow access_policy;
} Action;

/* Copies work of any kind but WORK_ALLOCATE and WORK_FREE. */
CUresult action_of_work(Action *action, Context *context, const Work *work);
/* Once nothing can fail: makes the action the one to release a library call's arguments. */
void action_take_over(Action *action, const Work *work);
/* For a node of `graph` that will follow `after`, and so may reuse what those nodes have freed. */
CUresult action_of_allocation(Action *action, Context *context, CUDA_MEM_ALLOC_NODE_PARAMS *params,
                              const Graph *graph, const NodeList *after);
CUresult action_of_batch(Action *action, Context *context,
                         const CUDA_BATCH_MEM_OP_NODE_PARAMS *params);
CUresult action_of_free(Action *action, Context *context, CUdeviceptr address);
CUresult action_copy(Action *copy, const Action *action);
/* Moves `with` in, but keeps the attributes. */
void action_replace(Action *action, Action *with);
void action_free(Action *action);
/* For the kinds that are a Work. */
CUresult action_submit(const Action *action, Stream *stream);

struct CUgraphNode_st {
    Handle handle;
    Graph *graph;
    uint64_t id, original_id; /* that of the node of which it is a clone */
    size_t index;             /* in its graph */
    NodeList before;
    Action action;
    bool disabled;
    uint64_t last_search; /* the latest search for freed memory that came by */
};

struct CUgraph_st {
    Handle handle;
    NodeList nodes; /* oldest first */
    bool is_child, has_memory_nodes, is_capturing;
    const Graph *outer;    /* if it is the body of a conditional node */
    Condition *conditions; /* those that were made for it */
    bool has_conditional_nodes;
    Holding *holdings;
    Plan *plan; /* only within an executable */
    /* A graph with memory nodes or conditional nodes has one executable at a time. */
    struct CUgraphExec_st *instance;
    uint64_t instance_id;
};

/* Each fails with CUDA_ERROR_INVALID_VALUE for a bad handle or if the arguments are not valid. */
CUresult graph_check(const Graph *graph, bool arguments_are_valid);
CUresult node_check(const Node *node, bool arguments_are_valid);
/* Whether the nodes are the graph's, and distinct. */
CUresult graph_check_nodes(const Graph *graph, const CUgraphNode *nodes, size_t count);

/* NULL if there is no memory. handle_close destroys a graph. */
Graph *graph_new(void);
CUresult graph_clone(const Graph *graph, Graph **clone);
/* Takes over the action, on failure too. `edges` may be NULL. */
CUresult graph_add(Graph *graph, Action *action, const CUgraphNode *after,
                   const CUgraphEdgeData *edges, size_t count, Node **node);
/* Whether it can have only one executable at a time, and no clone. */
bool graph_is_unique(const Graph *graph);
/* Looks inside child graphs and bodies too. NULL if there is none. */
Node *graph_find_clone(const Graph *graph, const Node *original);

/* Every node, each after those that it depends on, in an array from malloc. Graphs that have the
 * same topology in CUDA's sense get the same order. A cycle is CUDA_ERROR_INVALID_VALUE. */
CUresult graph_sort(const Graph *graph, Node ***order);
/* Sets marks[index] for the nodes and all that they depend on. False if there is no memory. */
bool graph_mark_ancestors(const Graph *graph, const NodeList *nodes, bool *marks);

/* The references that a graph holds to user objects. */
bool holdings_copy(Graph *to, const Graph *from);
void holdings_release(Graph *graph);
