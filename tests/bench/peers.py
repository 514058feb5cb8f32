"""Compares hsbm with its peers, and prints Markdown tables.

    peers.py planted         samples from `hsbm generate`: accuracy, time and memory
    peers.py many            the same with many blocks and uneven degrees, and k unknown
    peers.py real FOLDER     labelled data, with k given and not: AMI, time and memory
    peers.py confidence FOLDER   how far confidence tracks the published labels
    peers.py known FOLDER    a tenth of the labels known, against label propagation

FOLDER holds NAME/edges.txt (a hyperedge a line, ids from 1 between commas) and NAME/labels.txt
(line i is the label of vertex i). Only vertices that share a hyperedge are scored. Beside a peer,
hsbm's score is its mean over five seeds. Its time is their median, for its whole process; a peer's
leaves out Python's start and imports.

It needs `make`, GNU time, and the packages of requirements.txt beside this file.
"""

import argparse
import csv
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from peer_methods import Expansion, propagate
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_mutual_info_score, roc_auc_score
from sklearn.metrics.cluster import contingency_matrix

HERE = Path(__file__).resolve().parent
GIVEN_K = ["SciPy matrix-free", "SciPy cliques"]
FINDING_K = ["igraph Leiden", "NetworKit PLM"]

# Vertices, k, and each order's mean degree and fidelity.
NARROW = {2: (4, 0.55), 3: (3, 0.5), 4: (2, 0.4)}
PLANTED = {
    "100k": (100_000, 4, NARROW),
    "16-blocks": (200_000, 16, {2: (5, 0.55), 3: (4, 0.5), 5: (2, 0.4)}),
    "wide": (200_000, 2, {3: (3, 0.4), 8: (3, 0.25), 16: (2, 0.2)}),
    "noise-order": (60_000, 3, {2: (10, 0), 3: (2, 0.7), 5: (4, 0.02)}),
    "1m": (1_000_000, 4, NARROW),
}
MIXED = dict.fromkeys((2, 3, 4, 6), (2, 0.7))
MANY = {
    "500-blocks": (200_000, 500, MIXED),
    "200-wide": (100_000, 200, dict.fromkeys((4, 10, 24), (5, 0.7))),
    "2500-blocks": (1_000_000, 2500, MIXED),
}
ROUGH = ["--degree-tail", 2.5, "--purity", 0.8]
SEEDS = range(1, 6)


@dataclass
class Case:
    name: str
    edges: Path
    vertices: np.ndarray  # those that are scored, from 0 and rising
    truth: np.ndarray
    k: int


@dataclass
class Result:
    blocks: np.ndarray  # of the case's vertices
    seconds: float
    megabytes: float
    confidences: np.ndarray | None = None


def read_labels(path, vertices):
    """The columns of a table of labels, for the given vertices."""
    with path.open() as file:
        header, *rows = csv.reader(file, delimiter="\t")
    columns = dict(zip(header, map(np.array, zip(*rows, strict=True)), strict=True))
    ids = columns["vertex"].astype(int) - 1
    by_id = np.argsort(ids)
    chosen = by_id[np.searchsorted(ids, vertices, sorter=by_id)]
    return {name: column[chosen] for name, column in columns.items()}


class Runner:
    def __init__(self, arguments, scratch):
        self.arguments, self.scratch = arguments, scratch

    def measure(self, *command):
        """Seconds and peak megabytes. Ends the whole run if the command fails."""
        usage = self.scratch / "usage"
        # BLAS threads only slow the peers down; k-means and NetworKit use OpenMP's.
        threads = {"OMP_NUM_THREADS": str(self.arguments.threads), "OPENBLAS_NUM_THREADS": "1"}
        words = [str(word) for word in ("/usr/bin/time", "-f", "%M", "-o", usage, *command)]
        start = time.perf_counter()
        done = subprocess.run(words, env=os.environ | threads, capture_output=True, text=True)
        seconds = time.perf_counter() - start
        if done.returncode:
            sys.exit(f"{' '.join(words[5:])} failed:\n{done.stderr}")
        return seconds, int(usage.read_text()) / 1024

    def hsbm(self, case, *flags):
        out = self.scratch / "found.tsv"
        command = [self.arguments.tool, "cluster", case.edges, "-o", out, *flags]
        cost = self.measure(*command, "--threads", self.arguments.threads)
        table = read_labels(out, case.vertices)
        return Result(table["block"], *cost, table["confidence"].astype(float))

    def peer(self, case, name):
        out = self.scratch / "found.npz"
        script = HERE / "peer_methods.py"
        megabytes = self.measure(sys.executable, script, name, case.edges, case.k, out)[1]
        with np.load(out) as saved:
            return Result(saved["blocks"], float(saved["seconds"]), megabytes)

    def wanted(self, names):
        chosen = [name for name in names if name in (self.arguments.only or names)]
        if not chosen:
            sys.exit(f"nothing to run; the inputs are: {', '.join(names) or 'none'}")
        return chosen

    def planted_cases(self, models, *flags):
        edges, labels = self.scratch / "planted.txt", self.scratch / "planted.tsv"
        for name in self.wanted(list(models)):
            n, k, orders = models[name]
            command = [self.arguments.tool, "generate", "-n", n, "-k", k, *flags]
            for m, (degree, fidelity) in orders.items():
                b = degree * (1 - fidelity)
                command += ["--order", f"{m}:{b + degree * fidelity * k ** (m - 1)}:{b}"]
            self.measure(*command, "-o", edges, "--labels", labels)
            # The sampler's sequence of hyperedges would be kind to every method's cache.
            lines = edges.read_bytes().splitlines(keepends=True)
            edges.write_bytes(
                b"".join(lines[i] for i in np.random.default_rng(1).permutation(len(lines)))
            )
            vertices = Expansion(edges).vertices
            yield Case(name, edges, vertices, read_labels(labels, vertices)["block"], k)

    def labelled_cases(self):
        folder = self.arguments.folder
        for name in self.wanted(sorted(path.parent.name for path in folder.glob("*/edges.txt"))):
            edges = folder / name / "edges.txt"
            truth = np.array((folder / name / "labels.txt").read_text().splitlines())
            vertices = Expansion(edges).vertices
            yield Case(name, edges, vertices, truth[vertices], len(set(truth)))


def rightness(truth, blocks):
    """Whether each vertex is right under the best one-to-one renaming."""
    truth, blocks = (np.unique(labels, return_inverse=True)[1] for labels in (truth, blocks))
    overlaps = contingency_matrix(truth, blocks)
    matched = np.zeros(overlaps.shape, bool)
    matched[linear_sum_assignment(overlaps, maximize=True)] = True
    return matched[truth, blocks]


def accuracy(truth, blocks):
    return rightness(truth, blocks).mean()


def print_row(*cells):
    print("|", " | ".join(str(cell) for cell in cells), "|", flush=True)


def print_header(title, *columns):
    print(f"\n### {title}\n")
    print_row(*columns)
    print_row(*["---"] * len(columns))


def figures(score, seconds, megabytes):
    return f"{score:.3f}, {seconds:.3g} s, {megabytes:.0f} MB"


def summarize(case, results, score):
    return (
        statistics.mean(score(case.truth, result.blocks) for result in results),
        statistics.median(result.seconds for result in results),
        max(result.megabytes for result in results),
    )


def print_comparison(runner, title, cases, score, given_k, peers=None):
    peers = peers or (GIVEN_K if given_k else FINDING_K)
    peers = [] if runner.arguments.no_peers else peers
    print_header(title, "input", "k", "blocks from hsbm", "hsbm", *peers)
    rows = []
    for case in cases:
        flags = ["-k", case.k] if given_k else []
        ours = [runner.hsbm(case, "--seed", seed, *flags) for seed in SEEDS]
        runs = [ours, *([runner.peer(case, name)] for name in peers)]
        rows.append([summarize(case, own, score) for own in runs])
        found = statistics.median_low(len(np.unique(result.blocks)) for result in ours)
        print_row(case.name, case.k, found, *(figures(*cell) for cell in rows[-1]))
    totals = [figures(c[0].mean(), c[1].sum(), c[2].max()) for c in np.transpose(rows, (1, 2, 0))]
    print_row("mean score, total time, most memory", "", "", *totals)


def compare_planted(runner):
    for given_k in runner.arguments.modes:
        title = f"Planted blocks, k {'given' if given_k else 'unknown'}: accuracy, time, memory"
        print_comparison(runner, title, runner.planted_cases(PLANTED), accuracy, given_k)


def compare_many(runner):
    title = "Many blocks, k unknown: accuracy, time, memory"
    cases = runner.planted_cases(MANY, *ROUGH)
    print_comparison(runner, title, cases, accuracy, False, ["NetworKit PLM"])


def compare_real(runner):
    for given_k in runner.arguments.modes:
        title = f"Labelled data, k {'given' if given_k else 'unknown'}: AMI, time, memory"
        print_comparison(
            runner, title, runner.labelled_cases(), adjusted_mutual_info_score, given_k
        )


def compare_confidence(runner):
    print_header(
        "Confidence against the published labels, k given",
        *("input", "mean confidence", "accuracy", "in the least confident quarter"),
        *("in the most confident quarter", "AUC"),
    )
    for case in runner.labelled_cases():
        result = runner.hsbm(case, "-k", case.k)
        right, confidences = rightness(case.truth, result.blocks), result.confidences
        low, high = np.quantile(confidences, [0.25, 0.75])
        cells = [confidences, right, right[confidences <= low], right[confidences >= high]]
        area = "" if right.all() else f"{roc_auc_score(right, confidences):.2f}"
        print_row(case.name, *(f"{cell.mean():.3f}" for cell in cells), area)


def compare_known(runner, draws=20):
    print_header(
        f"A tenth of the labels known: accuracy on the rest, mean of {draws} draws",
        *("input", "hsbm", "label propagation"),
    )
    path = runner.scratch / "known.tsv"
    for case in runner.labelled_cases():
        graph, scores = Expansion(case.edges), []
        for seed in range(draws):
            known, rest = np.split(
                np.random.default_rng(seed).permutation(graph.n), [graph.n // 10]
            )
            labels = case.truth[known]
            with path.open("w", newline="") as file:
                rows = zip(case.vertices[known] + 1, labels, strict=True)
                csv.writer(file, delimiter="\t").writerows([("vertex", "block"), *rows])
            ours = runner.hsbm(case, "--known", path, "-k", len(set(labels))).blocks
            theirs = propagate(graph, known, labels)
            scores.append([(blocks == case.truth)[rest].mean() for blocks in (ours, theirs)])
        print_row(case.name, *(f"{score:.3f}" for score in np.mean(scores, axis=0)))


TABLES = {
    "planted": compare_planted,
    "many": compare_many,
    "real": compare_real,
    "confidence": compare_confidence,
    "known": compare_known,
}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("table", choices=TABLES)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="just these inputs")
    parser.add_argument("--k", choices=["given", "unknown"], help="just one of the two tables")
    parser.add_argument("--no-peers", action="store_true", help="just hsbm")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--tool", type=Path, default=HERE.parent.parent / "build/bin/hsbm")
    arguments = parser.parse_args()
    if arguments.table not in ("planted", "many") and not arguments.folder:
        parser.error(f"{arguments.table} needs a folder of data sets")
    if not arguments.tool.exists():
        parser.error(f"{arguments.tool} is not there: run make")
    arguments.modes = [arguments.k == "given"] if arguments.k else [True, False]
    with tempfile.TemporaryDirectory() as scratch:
        TABLES[arguments.table](Runner(arguments, Path(scratch)))


if __name__ == "__main__":
    main()
