/* Sums and measures a binary tree many times. */
#include <stdio.h>
#include <stdlib.h>

typedef struct Tree { struct Tree *left, *right; long value; } Tree;

static Tree *build(long low, long high)
{
    if (low > high)
        return NULL;
    Tree *tree = malloc(sizeof *tree);
    tree->value = low + (high - low) * 2 / 5;
    tree->left = build(low, tree->value - 1);
    tree->right = build(tree->value + 1, high);
    return tree;
}

static long sum_above(long limit, const Tree *tree)
{
    if (!tree)
        return 0;
    return sum_above(limit, tree->left) + (tree->value > limit ? tree->value : 0) + sum_above(limit, tree->right);
}

static long height(long base, const Tree *tree)
{
    if (!tree)
        return base;
    long left = height(base, tree->left), right = height(base, tree->right);
    return 1 + (left > right ? left : right);
}

int main(void)
{
    long size, rounds, total = 0;
    if (scanf("%ld %ld", &size, &rounds) != 2)
        return 1;
    Tree *tree = build(1, size);
    for (long round = 1; round <= rounds; round++)
        total += sum_above(round, tree) + height(round, tree);
    printf("%ld\n", total);
    return 0;
}
