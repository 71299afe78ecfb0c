#include "base/ranges.h"

#include "base/random.h"

static uint64_t end_of(const Range *range)
{
    return range->start + range->size;
}

static Range *refreshed(Range *node)
{
    const Range *left = node->left, *right = node->right;
    node->low = left ? left->low : node->start;
    node->high = right ? right->high : end_of(node);
    node->widest_gap = max_u64(left ? max_u64(left->widest_gap, node->start - left->high) : 0,
                               right ? max_u64(right->widest_gap, right->low - end_of(node)) : 0);
    return node;
}

/* All of `low` lies before all of `high`. A node's priority is the hash of its start. */
static Range *join(Range *low, Range *high)
{
    if (!low || !high)
        return low ? low : high;
    if (scramble(low->start) > scramble(high->start)) {
        low->right = join(low->right, high);
        return refreshed(low);
    }
    high->left = join(low, high->left);
    return refreshed(high);
}

static void split(Range *tree, uint64_t at, Range **before, Range **rest)
{
    if (!tree) {
        *before = *rest = NULL;
    } else if (tree->start < at) {
        split(tree->right, at, &tree->right, rest);
        *before = refreshed(tree);
    } else {
        split(tree->left, at, before, &tree->left);
        *rest = refreshed(tree);
    }
}

void ranges_insert(Ranges *ranges, Range *range)
{
    Range *before, *rest;
    split(ranges->root, range->start, &before, &rest);
    range->left = range->right = NULL;
    ranges->root = join(join(before, refreshed(range)), rest);
}

static Range *without(Range *tree, const Range *range)
{
    if (tree == range)
        return join(tree->left, tree->right);
    Range **side = range->start < tree->start ? &tree->left : &tree->right;
    *side = without(*side, range);
    return refreshed(tree);
}

void ranges_remove(Ranges *ranges, Range *range)
{
    ranges->root = without(ranges->root, range);
}

Range *ranges_floor(const Ranges *ranges, uint64_t address)
{
    Range *best = NULL;
    for (Range *node = ranges->root; node; node = best == node ? node->right : node->left)
        if (node->start <= address)
            best = node;
    return best;
}

Range *ranges_ceiling(const Ranges *ranges, uint64_t address)
{
    Range *best = NULL;
    for (Range *node = ranges->root; node; node = best == node ? node->left : node->right)
        if (node->start >= address)
            best = node;
    return best;
}

Range *ranges_overlap(const Ranges *ranges, uint64_t start, uint64_t size)
{
    Range *last = ranges_floor(ranges, start + size - 1);
    return last && end_of(last) > start ? last : NULL;
}

/* Needs size <= node->widest_gap. */
static uint64_t first_gap(const Range *node, uint64_t size)
{
    if (node->left && node->left->widest_gap >= size)
        return first_gap(node->left, size);
    if (node->left && node->start - node->left->high >= size)
        return node->left->high;
    if (!node->right || node->right->low - end_of(node) >= size)
        return end_of(node);
    return first_gap(node->right, size);
}

bool ranges_place(Ranges *ranges, Range *range, uint64_t low, uint64_t high)
{
    const Range *root = ranges->root;
    if (!root || root->low - low >= range->size)
        range->start = low;
    else
        range->start = root->widest_gap >= range->size ? first_gap(root, range->size) : root->high;
    if (range->size > high - range->start)
        return false;
    ranges_insert(ranges, range);
    return true;
}
