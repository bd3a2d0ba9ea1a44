"""Cutting the tree back to what the training rows support."""

import math
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from helpers.weka.tree import LEAF, NOWHERE, TOLERANCE, Pieces, Training, Tree

SIMPLICITY_BONUS = 0.1 + TOLERANCE  # the smaller tree wins if it is within this many errors


def collapse(tree: Tree) -> None:
    """Turn into a leaf each subtree that makes no fewer training errors than the leaf would."""
    as_leaf = tree.counts.sum(axis=0) - tree.counts.max(axis=0)
    as_subtree = np.where(tree.column == LEAF, as_leaf, 0).tolist()
    # In a tree fresh from growing, children have higher numbers than their parents.
    for node, parent in reversed(list(enumerate(tree.parent.tolist()))):
        as_subtree[parent] += as_subtree[node]
    tree.column[np.array(as_subtree) >= as_leaf - 1e-3] = LEAF


@lru_cache(maxsize=2**14)
def pessimistic_errors(weight: float, errors: float, confidence: float) -> float:
    """The errors to fear from a leaf: its weight times an upper bound on its error rate."""
    if weight < TOLERANCE:
        return 0.0
    if errors < 1:
        if_none = weight * (1 - confidence ** (1 / weight))
        return if_none + errors * (pessimistic_errors(weight, 1, confidence) - if_none)
    if errors + 0.5 >= weight:
        return max(weight, errors)
    z, rate = _normal_quantile(1 - confidence), (errors + 0.5) / weight
    margin = z * math.sqrt(rate * (1 - rate) / weight + (z / (2 * weight)) ** 2)
    return weight * (rate + z**2 / (2 * weight) + margin) / (1 + z**2 / weight)


_normal_quantile = lru_cache(maxsize=16)(NormalDist().inv_cdf)


class Pruner:
    """Works upwards, keeping each subtree or putting a leaf or its heaviest branch in its place."""

    def __init__(self, tree: Tree, data: Training, confidence: float) -> None:
        self.tree, self.data, self.confidence = tree, data, confidence
        has_gaps = np.isnan(data.values).any(axis=1)
        self.complete = not has_gaps[tree.column[tree.column != LEAF]].any()
        # The errors feared from each node: as a leaf until its turn comes, then as pruned.
        self.feared = self._as_leaves(tree.counts)

    def prune(self, levels: list[Pieces]) -> None:
        while levels:
            raised = self._prune_level(self.tree.at_tests(levels.pop()))
            # A raised branch has new rows, so it is pruned again before the level above.
            if raised is not None:
                levels.extend(self._recount(raised))

    def _prune_level(self, pieces: Pieces) -> Pieces | None:
        """Decide on the nodes that hold these pieces. Return those that a raised branch takes."""
        tree = self.tree
        in_level = np.bincount(pieces.node, minlength=len(tree)) > 0
        nodes, children = in_level.nonzero()[0], in_level[tree.parent].nonzero()[0]
        if not len(nodes):
            return None
        heir = self._heaviest(children)
        as_leaf = self.feared[nodes]
        as_subtree = np.bincount(tree.parent[children], self.feared[children])[nodes]
        # A heaviest branch that is a leaf, given all the rows, is just the node as a leaf.
        worth_trying = tree.column[heir] != LEAF
        as_branch = as_leaf
        if worth_trying.any():
            if_raised = self._try_raising(pieces.where(worth_trying[pieces.node]), heir)
            as_branch = np.where(worth_trying[nodes], if_raised[nodes], as_leaf)

        to_leaf = as_leaf < np.minimum(as_subtree, as_branch) + SIMPLICITY_BONUS
        tree.column[nodes[to_leaf]] = LEAF
        self.feared[nodes] = np.where(to_leaf, as_leaf, as_subtree)
        to_raise = nodes[~to_leaf & (as_branch < as_subtree + SIMPLICITY_BONUS)]
        if not len(to_raise):
            return None
        tree.replace(to_raise, heir[to_raise])
        is_raised = np.zeros(len(tree), dtype=bool)
        is_raised[to_raise] = True
        pieces = pieces.where(is_raised[pieces.node])
        return pieces._replace(node=heir[pieces.node])

    def _heaviest(self, children: np.ndarray) -> np.ndarray:
        """By node, the heaviest of these children, and the last branch on a tie."""
        tree = self.tree
        parents, weights = tree.parent[children], tree.counts.sum(axis=0)[children]
        most = np.zeros(len(tree))
        np.maximum.at(most, parents, weights)
        tied = weights > most[parents] - TOLERANCE
        slots = np.full(len(tree), -1)
        np.maximum.at(slots, parents[tied], tree.slot[children[tied]])
        return np.where(slots < 0, NOWHERE, tree.child[slots])

    def _try_raising(self, pieces: Pieces, heir: np.ndarray) -> np.ndarray:
        """By node, the errors to fear if its heir were given all its pieces."""
        tree = self.tree
        if self.complete:
            # With no shares to shift, the heir's own rows stay where they are: send only the rest.
            moved = tree.send_down(pieces, self.data.values)
            pieces = pieces.where(moved.node != heir[pieces.node])
        counts, visited = self._pour(pieces._replace(node=heir[pieces.node]))
        owner = tree.parent.copy()  # for each node visited, the one whose heir it lies under
        for level in visited[1:]:
            owner[level.node] = owner[tree.parent[level.node]]
        leaves = np.flatnonzero(counts.any(axis=0) & (tree.column == LEAF))
        if not self.complete:
            return np.bincount(owner[leaves], self._as_leaves(counts[:, leaves]), len(heir))
        added = self._as_leaves((tree.counts + counts).take(leaves, axis=1)) - self.feared[leaves]
        return self.feared[heir] + np.bincount(owner[leaves], added, len(heir))

    def _recount(self, pieces: Pieces) -> list[Pieces]:
        """Count afresh from these pieces down, and return the levels that they pass through."""
        counts, visited = self._pour(pieces)
        nodes = np.flatnonzero(counts.any(axis=0))
        self.tree.counts[:, nodes] = counts[:, nodes]
        self.feared[nodes] = self._as_leaves(counts[:, nodes])
        return visited[:-1]

    def _pour(self, pieces: Pieces) -> tuple[np.ndarray, list[Pieces]]:
        """Send pieces from tests down to leaves: their weight at each node, and their levels."""
        tree, visited = self.tree, [pieces]
        while len(pieces.row):
            visited.append(tree.send_down(pieces, self.data.values))
            pieces = tree.at_tests(visited[-1])
        # A piece sent into an empty branch gives the tree a new leaf.
        self.feared = np.concatenate([self.feared, np.zeros(len(tree) - len(self.feared))])
        return tree.class_weights(Pieces.join(visited), self.data.classes), visited

    def _as_leaves(self, counts: np.ndarray) -> np.ndarray:
        weights = counts.sum(axis=0)
        leaves = zip(weights.tolist(), (weights - counts.max(axis=0)).tolist(), strict=True)
        return np.array([pessimistic_errors(n, errors, self.confidence) for n, errors in leaves])
