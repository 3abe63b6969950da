"""Trials on executors: failures, timeouts, and a Dask cluster that loses a worker."""

import os
import runpy
import signal
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import psutil
import pytest
from dask.distributed import Client

import btlab

local_cluster = runpy.run_path(str(Path(__file__).parents[3] / "examples/cluster/zombies.py"))["local_cluster"]


@pytest.fixture
def pool():
    with ThreadPoolExecutor(3) as executor:
        yield executor


def test_trials_that_fail_or_hang_for_a_while_change_nothing(zombies, is_like_the_commands, tmp_path, pool):
    attempts, is_over = Counter(), threading.Event()

    def play(trial):
        attempts[trial.id] += 1
        if trial.id == 20 and attempts[20] == 1:
            is_over.wait()
        if trial.id % 7 == 0 and attempts[trial.id] <= 2:
            raise OSError("the game has crashed")
        return btlab.play_survival(trial)

    try:
        btlab.evolve(zombies, play, out=tmp_path, executor=pool, timeout=3)
    finally:
        is_over.set()
    assert is_like_the_commands(tmp_path) and attempts[20] > 1


def test_trial_that_always_fails_is_reported_and_the_run_can_be_resumed(zombies, is_like_the_commands, tmp_path, pool):
    attempts = Counter()

    def play(trial):
        attempts[trial.id] += 1
        return 1 / 0 if trial.id == 50 else btlab.play_survival(trial)

    with pytest.raises(btlab.TrialError, match=r"trial 50 \(seed \d+.*ZeroDivisionError in attempt 4") as caught:
        btlab.evolve(zombies, play, out=tmp_path, executor=pool, retries=3)
    # The start tree has been tried in that trial too.
    assert attempts[50] == 8 and isinstance(caught.value.__cause__, ZeroDivisionError)
    btlab.evolve(zombies, out=tmp_path, resume=True)
    assert is_like_the_commands(tmp_path)


def test_trial_that_always_hangs_is_reported(zombies, pool):
    is_over = threading.Event()
    with pytest.raises(btlab.TrialError, match="TimeoutError in attempt 3"):
        btlab.evolve(zombies, lambda _: is_over.wait(), executor=pool, timeout=0.05)
    is_over.set()


def test_dask_gives_the_same_result_although_a_worker_is_killed(zombies, is_like_the_commands, tmp_path):
    def play(grave, trial):
        if trial.id == 60 and not grave.exists():
            grave.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return btlab.play_survival(trial)

    with local_cluster() as cluster, Client(cluster) as client:
        workers = client.run(os.getpid).values()
        processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
        listening = [link for process in processes for link in process.net_connections() if link.status == "LISTEN"]
        assert len(set(workers)) == 2 and {link.laddr.ip for link in listening} == {"127.0.0.1"}
        btlab.evolve(zombies, partial(play, tmp_path / "grave"), out=tmp_path / "run", executor=client.get_executor())
    assert int((tmp_path / "grave").read_text()) in workers
    assert is_like_the_commands(tmp_path / "run")
