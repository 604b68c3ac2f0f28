/* Trees and lists: references that live across recursive calls, null ones, and shared ones. */
#include "managed.h"

typedef struct node MANAGED *tree;

struct node {
    tree left;
    tree right;
    long key;
};

/* NOLINTBEGIN(misc-no-recursion) */

SEPARATE tree tree_join(tree left, tree right, long key)
{
    tree made = managed_allocate(2, 1);
    made->left = left;
    made->right = right;
    made->key = key;
    return made;
}

SEPARATE tree tree_build(long depth, long key)
{
    if (depth == 0) {
        return 0;
    }
    tree left = tree_build(depth - 1, 2 * key);
    tree right = tree_build(depth - 1, 2 * key + 1);
    return tree_join(left, right, key);
}

/* Copies the path to the new key, and shares the rest. */
SEPARATE tree tree_insert(tree root, long key)
{
    if (!root) {
        return tree_join(0, 0, key);
    }
    if (key < root->key) {
        tree left = tree_insert(root->left, key);
        return tree_join(left, root->right, root->key);
    }
    tree right = tree_insert(root->right, key);
    return tree_join(root->left, right, root->key);
}

SEPARATE void tree_print(tree root)
{
    for (; root; root = root->right) {
        tree_print(root->left);
        managed_print(root->key);
    }
}

/* NOLINTEND(misc-no-recursion) */

void trees(void)
{
    tree full = tree_build(4, 1);
    tree sorted = 0;
    for (long step = 1; step <= 12; step++) {
        sorted = tree_insert(sorted, step * 7 % 13);
    }
    tree_print(sorted);
    tree_print(full);
}
