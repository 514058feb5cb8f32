"""The package as a guest: threads, signals, forks and other libraries."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import hsbm


@pytest.fixture(scope="module")
def endless():
    """A call that takes minutes, unless it is stopped."""
    graph = hsbm.sample(hsbm.Params(30, by_degree={3: (6, 0.5, 1)}), 100_000)[0]
    return lambda **keywords: hsbm.cluster(graph, 30, effort=100, **keywords)


def test_ctrl_c_stops_a_call(endless):
    # The timer's thread can only send it if the call has released the GIL.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        with pytest.raises(KeyboardInterrupt):
            endless()
    finally:
        signal.signal(signal.SIGINT, before)


def test_a_listener_hears_stages_and_can_stop_the_call(endless):
    heard = []

    def listen(stage, fraction):
        heard.append((stage, fraction))
        if len(heard) == 3:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        endless(progress=listen)
    assert len(heard) == 3
    assert all(stage and 0 <= fraction <= 1 for stage, fraction in heard)


def test_a_long_call_shows_a_bar(endless, monkeypatch):
    class Terminal:
        def write(self, text):
            if "%|" in text:
                raise TimeoutError(text)

        def flush(self):
            pass

    monkeypatch.setattr(sys, "stderr", Terminal())
    with pytest.raises(TimeoutError, match=r"\w+: +\d+%\|"):
        endless(progress=True)


def test_threads_share_a_hypergraph_and_change_no_label(planted, found):
    graph = hsbm.Hypergraph(planted.edges)
    with ThreadPoolExecutor(4) as pool:
        for other in pool.map(lambda threads: hsbm.cluster(graph, 3, threads=threads), range(1, 9)):
            assert np.array_equal(other.confidence, found.confidence)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_worker_gives_the_same_result(planted, found):
    np.linalg.eigh(np.eye(300))
    with multiprocessing.get_context("fork").Pool(2) as pool:
        results = pool.starmap_async(hsbm.cluster, [(planted.path, 3)] * 2).get(timeout=300)
        assert all(np.array_equal(other.confidence, found.confidence) for other in results)
        with pytest.raises(hsbm.FileError):
            pool.apply(hsbm.cluster, ["no such file"])


BESIDE = """
import sys
{}
import numpy
matrix = numpy.diag(numpy.arange(200.0))
for _ in range(2):
    assert numpy.linalg.eigh(matrix)[0][-1] == scipy.linalg.eigh(matrix)[0][-1] == 199
    print(hsbm.cluster(sys.argv[1], 3).score)
assert not {{"sklearn", "pandas", "tqdm"}} & set(sys.modules)
"""


@pytest.mark.parametrize("imports", ["import hsbm, scipy.linalg", "import scipy.linalg, hsbm"])
def test_it_works_beside_the_blas_of_numpy_and_scipy(planted, found, imports):
    command = [sys.executable, "-c", BESIDE.format(imports), planted.path]
    assert subprocess.check_output(command, text=True).split() == [repr(found.score)] * 2
