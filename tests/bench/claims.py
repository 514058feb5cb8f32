"""Remakes the plots of docs/claims.md through the shared library, and prints their numbers.

It needs `make`, and the packages of requirements.txt beside this file.
"""

import argparse
import contextlib
import ctypes
from pathlib import Path

import numpy as np
from matplotlib import rcParams, ticker
from matplotlib.figure import Figure
from scipy.sparse.linalg import LinearOperator, eigsh

ROOT = Path(__file__).resolve().parent.parent.parent
AUTO, PAPER = 0, 1
NO_PARTITION = 5
ACCURACY, SNR, D, ALPHA, BETA = 0, 1, 2, 7, 8
BLUE, ORANGE, GREY = "#0072b2", "#d55e00", "#666666"
RECIPES = {"auto, told only k": (AUTO, BLUE), "paper, told the parameters": (PAPER, ORANGE)}


class NoPartition(Exception):
    pass


class Library(contextlib.ExitStack):
    """A context, and the handles made with it, which are freed at the end of a `with`."""

    def __init__(self):
        super().__init__()
        self.so = ctypes.CDLL(str(ROOT / "build/lib/libhsbm.so"))
        self.so.hsbm_context_message.restype = ctypes.c_char_p
        self.so.hsbm_hypergraph_edge_count.restype = ctypes.c_int64
        self.context = self.handle("context")
        if self.so.hsbm_context_new(ctypes.byref(self.context)):
            raise MemoryError
        self.call("context_set_threads", 2)

    def handle(self, kind):
        handle = ctypes.c_void_p()
        self.callback(getattr(self.so, f"hsbm_{kind}_free"), handle)
        return handle

    def call(self, name, *arguments):
        """An array stands for its address and its length."""
        words = []
        for argument in arguments:
            if isinstance(argument, np.ndarray):
                words += [ctypes.c_void_p(argument.ctypes.data), ctypes.c_int64(argument.size)]
            else:
                words.append(ctypes.c_double(argument) if isinstance(argument, float) else argument)
        if status := getattr(self.so, f"hsbm_{name}")(self.context, *words):
            failure = NoPartition if status == NO_PARTITION else RuntimeError
            raise failure(self.so.hsbm_context_message(self.context).decode())

    def make(self, kind, name, *arguments):
        handle = self.handle(kind)
        self.call(name, *arguments, ctypes.byref(handle))
        return handle

    def number(self, name, *arguments):
        value = ctypes.c_double()
        self.call(name, *arguments, ctypes.byref(value))
        return value.value


class Sample(Library):
    """One draw of the model. `orders` gives each order's mean degree and fidelity."""

    def __init__(self, n, k, orders, seed):
        super().__init__()
        self.n, self.k = n, k
        self.options = self.make("options", "options_new")
        self.call("options_set_seed", self.options, ctypes.c_uint64(seed))
        self.params = self.make("params", "params_new", k)
        for m, (degree, fidelity) in orders.items():
            self.call(
                "params_set_order_by_degree", self.params, m, float(degree), float(fidelity), 1.0
            )
        self.graph = self.handle("hypergraph")
        even = (None, ctypes.c_int64(0))
        self.truth = self.make(
            "partition", "sample", self.params, n, *even, self.options, ctypes.byref(self.graph)
        )

    def quantity(self, which):
        return self.number("theory", self.params, self.n, None, which)

    def accuracy(self, found):
        return self.number("compare", self.truth, found, ACCURACY)

    def cluster(self, recipe):
        """The accuracy, or NaN where the paper's scan finds no partition."""
        self.call("options_set_recipe", self.options, recipe)
        params = self.params if recipe == PAPER else None
        try:
            return self.accuracy(
                self.make("partition", "cluster", self.graph, self.k, params, self.options)
            )
        except NoPartition:
            return np.nan

    def cluster_on_all_orders(self):
        """The paper's stages, without Algorithm 1."""
        self.call("options_set_recipe", self.options, PAPER)
        given = (
            self.graph,
            self.params,
            self.make("split", "split_draw", self.graph, self.options),
        )
        result = self.make("matrix", "regularize", *given, self.options)
        for stage in ("spectral", "correct", "merge"):
            result = self.make("partition", stage, *given, result, self.options)
        return self.accuracy(result)

    def deviation_norm(self, row_sum_limit):
        """The norm of A - E A on the rows and columns whose sum is within the limit, for k = 2."""
        all_red = np.zeros(self.so.hsbm_hypergraph_edge_count(self.graph), np.uint8)
        split = self.make("split", "split_new", self.graph, all_red, np.zeros(self.n, np.uint8))
        self.call("options_set_recipe", self.options, PAPER)
        self.call("options_set_row_sum_limit", self.options, np.inf)
        whole = self.make("matrix", "regularize", self.graph, self.params, split, self.options)
        self.call("options_set_row_sum_limit", self.options, float(row_sum_limit))
        cut = self.make("matrix", "regularize", self.graph, self.params, split, self.options)
        blocks = np.empty(self.n, np.int32)
        self.call("partition_copy_labels", self.truth, blocks)
        alpha, beta = self.quantity(ALPHA), self.quantity(BETA)

        def times(matrix, x):
            y = np.empty(self.n)
            self.call("matrix_multiply", matrix, 0, 1, x, y)
            return y

        def deviation(x):
            x = kept * x.ravel()
            expected = beta * x.sum() + (alpha - beta) * np.bincount(blocks, x)[blocks] - alpha * x
            return times(cut, x) - kept * expected

        kept = times(whole, np.ones(self.n)) <= row_sum_limit
        operator = LinearOperator((self.n, self.n), deviation, dtype=float)
        start = np.random.default_rng(1).normal(size=self.n)
        return abs(eigsh(operator, 1, v0=start, tol=1e-3, return_eigenvectors=False)[0])


def repeat(measure, n, k, orders, seeds=5):
    """A row for each seed."""
    rows = []
    for seed in range(1, seeds + 1):
        with Sample(n, k, orders, seed) as sample:
            rows.append(measure(sample))
    return rows


def draw_line(axes, xs, ys, label, colour, **style):
    print(
        f"{axes.get_title()} {label}:".strip(),
        *(f"({x:.3g}, {y:.4g})" for x, y in zip(xs, ys, strict=True)),
    )
    axes.plot(xs, ys, label=label, color=colour, **({"marker": "o", "markersize": 3.5} | style))


def at_snr(snr):
    """Orders 2 and 3 at one fidelity, so that the SNR equals the detection signal."""
    return {2: (snr / 1.28, 0.8), 3: (snr / 2.56, 0.8)}


def both_recipes(sample):
    return [sample.cluster(recipe) for recipe, _ in RECIPES.values()]


def plot_accuracy(figure):
    snrs = [0.5, 0.7, 0.9, 1.1, 1.4, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48]
    for axes, k in zip(figure.subplots(1, 2, sharey=True), (2, 3), strict=True):
        runs = np.array([repeat(both_recipes, 60_000, k, at_snr(snr)) for snr in snrs])
        axes.set(title=f"k = {k}", xscale="log", xlabel="SNR", ylim=(0.3, 1.02))
        for line, (label, (_, colour)) in enumerate(RECIPES.items()):
            draw_line(
                axes, snrs, np.nan_to_num(runs[..., line], nan=1 / k).mean(axis=1), label, colour
            )
        if (failed := np.isnan(runs[..., 1]).sum(axis=1)).any():
            print("runs with no partition:", *failed)
            marked = np.array(snrs)[failed > 0]
            axes.plot(
                marked,
                np.full(len(marked), 0.315),
                "x",
                color=ORANGE,
                label="paper: a run found no partition",
            )
        axes.axvline(1, color=GREY, linestyle="--", linewidth=1, label="detection threshold")
        axes.axhline(1 / k, color=GREY, linestyle=":", linewidth=1, label="chance")
        axes.set_xticks([0.5, 1, 2, 4, 8, 16, 32])
        axes.xaxis.set_major_formatter(ticker.FormatStrFormatter("%g"))
        axes.xaxis.set_minor_locator(ticker.NullLocator())
    figure.axes[0].set_ylabel("accuracy")
    return figure.axes[1]


def plot_error(figure):
    n = 60_000
    for axes, k, most in zip(figure.subplots(1, 2, sharey=True), (2, 3), (40, 80), strict=True):
        snrs = np.array([4, 6, 8, 12, 16, *np.linspace(20, most, 5)])
        errors = 1 - np.array([repeat(both_recipes, n, k, at_snr(snr)) for snr in snrs]).mean(
            axis=1
        )
        axes.set(title=f"k = {k}", yscale="log", xlabel="SNR", ylim=(2e-6, 1))
        for line, (label, (_, colour)) in enumerate(RECIPES.items()):
            draw_line(
                axes, snrs, np.where(errors[:, line] > 0, errors[:, line], np.nan), label, colour
            )
        axes.set_xlim(0, most * 1.03)
    figure.axes[0].set_ylabel("share of vertices wrong")
    return figure.axes[1]


def plot_norm(figure):
    def norms(sample):
        d = sample.quantity(D)
        return [sample.deviation_norm(limit) / d**0.5 for limit in (np.inf, 60 * d, 2 * d)]

    sizes = [100, 300, 1000, 3000, 10_000, 30_000, 100_000, 300_000, 1_000_000]
    orders = {2: (1, 0.4), 3: (0.5, 0.2)}
    runs = [repeat(norms, n, 2, orders, seeds=20 if n <= 10_000 else 3) for n in sizes]
    means = np.array([np.mean(rows, axis=0) for rows in runs])
    axes = figure.subplots()
    axes.set(xscale="log", xlabel="vertices", ylabel="‖A − E A‖ / √d")
    draw_line(axes, sizes, means[:, 0], "not regularised", ORANGE)
    rings = {"linestyle": "none", "markersize": 8, "fillstyle": "none"}
    draw_line(
        axes, sizes, means[:, 1], "rows above 60 d zeroed (the algorithms' cut)", GREY, **rings
    )
    draw_line(axes, sizes, means[:, 2], "rows above 2 d zeroed", BLUE)
    return axes


def plot_selection(figure):
    def three_ways(sample):
        return [*both_recipes(sample), sample.cluster_on_all_orders()]

    degrees = [1, 3, 10, 20, 40, 70, 100, 150, 300]
    runs = [repeat(three_ways, 20_000, 2, {2: (noise, 0), 3: (6.25, 0.8)}) for noise in degrees]
    means = np.mean(runs, axis=1)
    axes = figure.subplots()
    axes.set(xscale="log", xlabel="mean degree of the order that is noise", ylabel="accuracy")
    for line, (label, (_, colour)) in enumerate(RECIPES.items()):
        draw_line(axes, degrees, means[:, line], label, colour)
    draw_line(axes, degrees, means[:, 2], "paper, without selection", GREY)
    axes.xaxis.set_major_formatter(ticker.FormatStrFormatter("%g"))
    return axes


PLOTS = {
    "accuracy": plot_accuracy,
    "error": plot_error,
    "norm": plot_norm,
    "selection": plot_selection,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plot", choices=PLOTS)
    parser.add_argument("-o", type=Path, help="the file to write; the default is the one in docs/")
    arguments = parser.parse_args()
    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "hsbm", "font.size": 9})
    rcParams.update({"axes.spines.top": False, "axes.spines.right": False})
    figure = Figure(figsize=(7.5, 3.6), layout="constrained")
    handles, labels = PLOTS[arguments.plot](figure).get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=3, frameon=False)
    out = arguments.o or ROOT / f"docs/claims-{arguments.plot}.svg"
    figure.savefig(out, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
