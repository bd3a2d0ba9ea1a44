"""The panels of lesson 07, and the simulated points that they cluster."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from sklearn.cluster import DBSCAN, AgglomerativeClustering, KMeans
from sklearn.datasets import make_circles, make_moons
from sklearn.metrics import adjusted_rand_score, silhouette_samples

from helpers.clustering import NOISE, cluster_indices
from helpers.errors import InputError
from helpers.panels.controls import SEED, SEEDS, Choice, Slider, WebFrames
from helpers.panels.panel import Panel
from helpers.plots.clusters import BETWEEN, WITHIN, cluster_colour, dunn_spans, points, span_length
from helpers.plots.labels import apart, beside
from helpers.plots.marks import FAINT, as_one_line, boxes
from helpers.plots.pictures import is_narrow
from helpers.plots.style import BASELINE, CLASSES, TRUTH
from helpers.text.wording import counted, listed

SHAPES = ("blobs", "moons", "rings", "no groups")
ALGORITHMS = ("k-means", "Ward", "single linkage", "DBSCAN")
KS = range(1, 9)
_POINTS = 150
_BLOB_CENTRES = np.array([[-2.5, -2], [2.5, -2], [0, 2.3]])
_DBSCAN_RADIUS = 0.7
_FURTHEST = 14
# How far each shape reaches from the middle, across and up, whatever the seed.
_REACH = {"blobs": (4.4, 4), "moons": (4.8, 3), "rings": (4.2, 4), "no groups": (4.2, 4)}
_ROOM_FOR_WORDS = 0.7
_HALF_A_LABEL = 3  # in the units of the simulated points
_INDICES = {"silhouette": ("silhouette", CLASSES[2], "o"), "dunn": ("Dunn", CLASSES[6], "s")}


def simulated_points(shape: str, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """150 points with two features, and the group that each was really drawn from."""
    random = np.random.default_rng(seed)
    if shape == "blobs":
        groups = np.arange(_POINTS) % 3
        return random.normal(_BLOB_CENTRES[groups], 0.5), groups
    if shape == "moons":
        curves, groups = make_moons(_POINTS, shuffle=False)
        return random.normal(2.8 * (curves - [0.5, 0.25]), 0.13), groups
    if shape == "rings":
        curves, groups = make_circles((100, 50), shuffle=False, factor=0.4)
        return random.normal(3.4 * curves, 0.13), groups
    if shape == "no groups":
        return random.uniform(-3.7, 3.7, (_POINTS, 2)), np.zeros(_POINTS, dtype=int)
    raise InputError(f"There is no shape {shape!r}. The shapes are {listed(SHAPES)}.")


class Clustering(NamedTuple):
    X: np.ndarray
    labels: np.ndarray
    indices: pd.Series
    algorithm: str
    alike: list[str]  # the other algorithms that find these very clusters

    def reading(self) -> str:
        found = self.indices
        crosses = " (the crosses)" if found["noise_share"] else ""
        others = listed(self.alike, quote="")
        same = f" Here {self.algorithm} finds the same clusters as {others}." if self.alike else ""
        return (
            f"{counted(self.labels.max() + 1, 'cluster')}, with {found['noise_share']:.0%} of the "
            f"points left out as noise{crosses}. WSS {found['wss']:.0f}; silhouette "
            f"{found['silhouette']:.2f}; Dunn's index {found['dunn']:.2f}, from a gap of "
            f"{found['separation']:.2f} and a diameter of {found['diameter']:.2f}.{same}"
        )


def _labels(X: np.ndarray, algorithm: str, k: int) -> np.ndarray:
    if algorithm == "k-means":
        model = KMeans(k, n_init=3, random_state=1)
    elif algorithm == "DBSCAN":
        model = DBSCAN(_DBSCAN_RADIUS)
    else:
        model = AgglomerativeClustering(k, linkage="ward" if algorithm == "Ward" else "single")
    labels = model.fit_predict(X)
    # Numbered in the order of the rows, so that colours stay put as the controls move.
    labels[labels != NOISE] = pd.factorize(labels[labels != NOISE])[0]
    return labels


def _clustered(X: np.ndarray, algorithm: str, k: int, rivals: Sequence[str] = ()) -> Clustering:
    labels = _labels(X, algorithm, k)
    alike = [name for name in rivals if name != algorithm and all(_labels(X, name, k) == labels)]
    return Clustering(X, labels, cluster_indices(X, labels), algorithm, alike)


class ChoiceOfK(NamedTuple):
    k: int
    shape: str
    chosen: Clustering
    table: pd.DataFrame  # the indices, by k
    every_seed: list[pd.DataFrame]


@cache
def _every_k(shape: str, seed: int) -> tuple[dict[int, Clustering], pd.DataFrame]:
    X, _ = simulated_points(shape, seed)
    runs = {k: _clustered(X, "k-means", k) for k in KS}
    return runs, pd.DataFrame([run.indices.to_dict() for run in runs.values()], KS)


def choice_of_k(k: int, shape: str, seed: int) -> ChoiceOfK:
    runs, table = _every_k(shape, seed)
    return ChoiceOfK(k, shape, runs[k], table, [_every_k(shape, each)[1] for each in SEEDS])


@WebFrames().seeds_at(k=range(1, 9), shape=("blobs", "no groups"))
def choose_k_panel() -> Panel:
    def draw(run: ChoiceOfK, left: Axes, middle: Axes, right: Axes) -> None:
        found, (width, _) = run.chosen.indices, _REACH[run.shape]
        points(left, run.chosen.X, run.chosen.labels, size=4)
        _fix_frame(left, -width, width, 4)
        _draw_shares_by_k(middle, run.table, run.k)
        _draw_indices_by_k(right, run.table, run.every_seed, run.k)
        left.set_title(f"k-means, k = {run.k}")
        middle.set_title(f"WSS: {found['wss'] / found['tss']:.0%} of TSS")
        right.set_title(f"Top silhouette: k = {run.table['silhouette'].idxmax()}")

    def describe(run: ChoiceOfK) -> str:
        found, best = run.chosen.indices, run.table.idxmax()
        ratios = (
            f"The silhouette is {found['silhouette']:.2f} and Dunn's index is {found['dunn']:.2f}."
            if run.k > 1
            else "With one cluster, the silhouette and Dunn's index are undefined."
        )
        return (
            f"At k = {run.k}, WSS {found['wss']:.1f} + BSS {found['bss']:.1f} = TSS "
            f"{found['tss']:.1f}. {ratios} Of these values of k, the silhouette prefers "
            f"{best['silhouette']} and Dunn's index prefers {best['dunn']}."
        )

    controls = {"k": Slider("k", KS, 2), "shape": Choice("Shape", SHAPES, "blobs"), "seed": SEED}
    shape: dict[str, Any] = {"height": 3.3, "width_ratios": [10, 8, 13], "stacked": (3, 2, 2.7)}
    return Panel(controls, choice_of_k, draw, describe, columns=3, **shape)


def clustering_of(algorithm: str, shape: str, k: int, seed: int) -> Clustering:
    return _clustered(simulated_points(shape, seed)[0], algorithm, k, ALGORITHMS)


class Attempt(NamedTuple):
    found: Clustering
    shape: str
    is_right: bool  # noise aside, the clusters are the groups that the points were drawn from


def attempt(algorithm: str, shape: str, k: int, seed: int) -> Attempt:
    found, groups = clustering_of(algorithm, shape, k, seed), simulated_points(shape, seed)[1]
    kept = found.labels != NOISE
    return Attempt(found, shape, adjusted_rand_score(groups[kept], found.labels[kept]) == 1)


@WebFrames(k=(2, 3, 4, 5)).seeds_at(algorithm=("k-means", "Ward", "single linkage", "DBSCAN"))
def algorithm_panel() -> Panel:
    def draw(run: Attempt, left: Axes, right: Axes) -> None:
        (X, labels, indices, *_), (width, height) = run.found, _REACH[run.shape]
        _fix_frame(left, -width, width, height + _ROOM_FOR_WORDS)
        _draw_points_with_dunn(left, X, labels)
        X, labels = X[labels != NOISE], labels[labels != NOISE]
        _draw_silhouette_profile(right, silhouette_samples(X, labels), labels)
        verdict = "The real groups" if run.is_right else "Not the real groups"
        left.set_title(f"{verdict}: Dunn {indices['dunn']:.2f}")
        right.set_title(f"Silhouette {indices['silhouette']:z.2f}, WSS {indices['wss']:.0f}")

    def describe(run: Attempt) -> str:
        own_k = " DBSCAN finds the number of clusters itself, so k has no effect."
        return run.found.reading() + own_k * (run.found.algorithm == "DBSCAN")

    controls = {
        "algorithm": Choice("Algorithm", ALGORITHMS, "k-means"),
        "shape": Choice("Shape", SHAPES, "moons"),
        "k": Slider("k (not for DBSCAN)", KS[1:], 2),
        "seed": SEED,
    }
    shape: dict[str, Any] = {"height": 3.9, "width_ratios": [3, 2], "stacked": (3.7, 2.4)}
    return Panel(controls, attempt, draw, describe, columns=2, **shape)


@cache
def with_outlier(distance: int, algorithm: str, seed: int) -> Clustering:
    """The three blobs, and one more point this far to the right of the right-hand blob's centre."""
    X = np.vstack([simulated_points("blobs", seed)[0], _BLOB_CENTRES[1] + [distance, 0]])
    return _clustered(X, algorithm, 3, ALGORITHMS)


@WebFrames().seeds_at(distance=[14])
def outlier_panel() -> Panel:
    def compute(distance: int, algorithm: str, seed: int) -> tuple[Clustering, Clustering]:
        return with_outlier(0, algorithm, seed), with_outlier(distance, algorithm, seed)

    def draw(runs: tuple[Clustering, Clustering], ax: Axes) -> None:
        before, now = runs

        def change(index: str, form: str) -> str:
            shown = [now] if now is before else runs
            return " → ".join(format(run.indices[index], form) for run in shown)

        _fix_frame(ax, -4.6, 18.2, 4 + _ROOM_FOR_WORDS * (3 if is_narrow(ax) else 1))
        _draw_points_with_dunn(ax, now.X, now.labels)
        _draw_outlier_track(ax, _BLOB_CENTRES[1], now.X[-1], _FURTHEST)
        gap = "\n" if is_narrow(ax) else "  "
        ax.set_title(
            f"WSS {change('wss', '.0f')},{gap}silhouette {change('silhouette', '.2f')},  "
            f"Dunn {change('dunn', '.2f')}"
        )

    def describe(runs: tuple[Clustering, Clustering]) -> str:
        return runs[1].reading()

    controls = {
        "distance": Slider("Outlier's distance", range(0, _FURTHEST + 1, 2), 0),
        "algorithm": Choice("Algorithm", ALGORITHMS, "k-means"),
        "seed": SEED,
    }
    return Panel(controls, compute, draw, describe, height=4.1, stacked=[3])


def _fix_frame(ax: Axes, left: float, right: float, height: float) -> None:
    """A view that holds still. It reaches `height` above and below zero."""
    ax.set(xlim=(left, right), ylim=(-height, height))
    ax.set(xticks=np.arange(-4, right, 4), yticks=[-3, 0, 3])


def _draw_points_with_dunn(ax: Axes, X: np.ndarray, labels: np.ndarray) -> None:
    """Dunn's two distances are named along the top and the bottom. Set the limits first."""
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    crowded = is_narrow(ax) and right > _FURTHEST
    points(ax, X, labels, size=3 if crowded else 5)
    half = _HALF_A_LABEL * (1.8 if crowded else 1.1 if is_narrow(ax) else 1)
    kept = labels != NOISE
    widest, nearest = dunn_spans(ax, X[kept], labels[kept])
    for pair, name, colour, edge, where in (
        (widest, "largest diameter", WITHIN, top, "below"),
        (nearest, "smallest gap", BETWEEN, bottom, "above"),
    ):
        x, y = pair.mean(axis=0)
        place = np.clip(x, left + half, right - half)
        ax.plot([x, place], [y, 0.9 * edge], ":", color=colour, linewidth=1, zorder=1)
        words = f"{name} {span_length(pair):.2f}"
        beside(ax, place, edge, words, where, colour, gap=2, backed=True, weight="bold")


def _draw_outlier_track(ax: Axes, start: np.ndarray, outlier: np.ndarray, furthest: float) -> None:
    ax.plot(start[0] + np.array([0, furthest]), [start[1]] * 2, color=FAINT, linewidth=1, zorder=0)
    ax.plot(*outlier, "s", color=TRUTH, markersize=17, markerfacecolor="none")
    in_the_clear = outlier[0] > start[0] + furthest / 4
    where = "below left" if in_the_clear else "below right"
    words = "the extra point" if in_the_clear else "the extra point is in the square"
    beside(ax, outlier[0], outlier[1], words, where, gap=11, backed=True)


def _draw_silhouette_profile(ax: Axes, silhouettes: np.ndarray, labels: np.ndarray) -> None:
    """A thin bar for each point, cluster by cluster, and their mean."""
    order, mean = np.lexsort((-silhouettes, labels)), silhouettes.mean()
    colours = [cluster_colour(label) for label in labels[order]]
    step, lowest = 1 / len(order), -0.5 if silhouettes.min() > -0.5 else -1
    boxes(ax, 0, np.arange(len(order)) * step, silhouettes[order], step, colours, antialiased=False)
    ax.plot([mean] * 2, [-0.01, 1], "--", color=TRUTH, linewidth=1.5)
    beside(ax, mean, -0.01, "mean", "above", gap=1)
    ax.set(xlim=(lowest, 1), ylim=(1, -0.1), xticks=np.arange(lowest, 1.1, 0.5), yticks=[])
    ax.set_xlabel("Silhouette of each point")
    ax.set_ylabel("Points, cluster by cluster")


def _draw_shares_by_k(ax: Axes, table: pd.DataFrame, chosen: int) -> None:
    """`table` has a line of indices for each k."""
    ks, within = table.index.to_numpy(), (table["wss"] / table["tss"]).to_numpy()
    boxes(ax, ks - 0.4, 0, 0.8, within, np.where(ks == chosen, WITHIN, BASELINE))
    boxes(ax, ks - 0.4, within, 0.8, 1 - within, np.where(ks == chosen, BETWEEN, "#F2CFB3"))
    beside(ax, ks[0], 0.03, "WSS", "above", "white", gap=0, rotation=90, weight="bold", size=10)
    beside(ax, ks[-1], 0.95, "BSS", "below", gap=0, rotation=90, weight="bold", size=10)
    ax.set(ylim=(0, 1), yticks=[0, 0.5, 1], ylabel="Share of the TSS")
    ax.set(xlim=(ks[0] - 0.6, ks[-1] + 0.6), xticks=ks, xlabel="Clusters, k")
    ax.yaxis.set_major_formatter(PercentFormatter(1))


def _draw_indices_by_k(
    ax: Axes, table: pd.DataFrame, every: Sequence[pd.DataFrame], chosen: int
) -> None:
    """This sample's two indices, over the faint curves of `every` sample."""
    ks = table.index.to_numpy()
    curves = {name: [each[name].to_numpy() for each in every] for name in _INDICES}
    top = 1.15 * np.nanmax(list(curves.values()))
    ends = apart([table[name].iloc[-1] for name in _INDICES], 0.09 * top, -0.14 * top, top)
    higher = max(_INDICES, key=lambda name: table[name][chosen])
    for (name, (words, colour, marker)), end in zip(_INDICES.items(), ends, strict=True):
        faint = as_one_line([(ks, curve) for curve in curves[name]])
        ax.plot(*faint, color=colour, linewidth=0.7, alpha=0.2)
        ax.plot(ks, table[name].to_numpy(), f"{marker}-", color=colour, markersize=5)
        beside(ax, ks[-1], end, words, "right", colour, gap=7, size=10)
        if not np.isnan(value := table[name][chosen]):
            ax.plot(chosen, value, marker, color=colour, markersize=10)
            where = ("above" if name == higher else "below") + (" left" if chosen > 6 else "")
            beside(ax, chosen, value, f"{value:.2f}", where, colour, backed=True, weight="bold")
    ax.set(ylim=(-0.14 * top, top), ylabel="Index (higher is better)")
    ax.set_yticks(np.arange(0, top, 0.2 if top < 0.9 else 0.5))
    ax.set(xlim=(ks[0] - 0.2, ks[-1] + 3.6), xticks=ks, xlabel="Clusters, k (faint: other seeds)")
