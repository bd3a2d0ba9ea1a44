"""Where a control leaves a panel's picture as it was, the sentence says why."""

import pytest

from helpers.panels import bootstrap, clusters, k_fold, subgroups

BLOBS = {"shape": "blobs", "k": 3}
# The panel; where it stands; the move; the reason; and a change after which the move does tell.
IDLE = [
    (k_fold.rare_class_panel, {"stratify": True}, {"seed": 2}, "Stratifying", {"stratify": False}),
    (
        clusters.algorithm_panel,
        BLOBS,
        {"algorithm": "Ward"},
        "Ward finds the same clusters as k-means",
        {"shape": "no groups"},
    ),
    (
        clusters.algorithm_panel,
        {"algorithm": "DBSCAN"},
        {"k": 4},
        "k has no effect",
        {"algorithm": "Ward"},
    ),
    (
        clusters.outlier_panel,
        {},
        {"algorithm": "single linkage"},
        "single linkage finds the same clusters as k-means",
        {"distance": 14},
    ),
    (
        bootstrap.passages_panel,
        {"per_passage": 1},
        {"whole": True},
        "changes nothing",
        {"per_passage": 10},
    ),
    (
        subgroups.parity_panel,
        {"prevalence": 0.3},
        {"equal": "precision"},
        "prevalences are equal",
        {"prevalence": 0.1},
    ),
    (subgroups.shift_panel, {"size": 0}, {"kind": "relation"}, "nothing has shifted", {"size": 2}),
]


@pytest.mark.parametrize("make, place, move, reason, elsewhere", IDLE)
def test_the_reason_is_given_just_where_the_picture_stays(make, place, move, reason, elsewhere):
    panel = make()
    for start, is_idle in (place, True), (place | elsewhere, False):
        before, after = (panel.view_of(panel.settings | start | step) for step in ({}, move))
        assert (before.png == after.png) == (reason in after.sentence) == is_idle
