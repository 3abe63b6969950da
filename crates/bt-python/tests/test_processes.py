"""Games in another process: `serve` as the game's end, and `world.command` as the search's."""

import json
import os
import runpy
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from dask.distributed import Client

import btlab

local_cluster = runpy.run_path(str(Path(__file__).parents[3] / "examples/cluster/zombies.py"))["local_cluster"]

SETTINGS = {"evolution.trials": 200, "evolution.final_trials": 5, "evolution.report_trials": 2}

# It wraps the starter's game, notes each process, and misbehaves as `[world.game]` or the variable MOOD says.
WRAPPER = """
import os, random, signal
import btlab, game

def play(trial):
    if os.environ.get("MOOD") == "mortal" and random.random() < 0.03:
        os.kill(os.getpid(), signal.SIGKILL)
    if trial.experiment.game.get("chokes") and "breathe" in str(trial.trees()[0]):
        raise OSError("water in the snorkel")
    return game.play(trial)

with open("processes", "a") as file:
    print(os.getpid(), os.getppid(), file=file)
btlab.serve(play, library=btlab.Library.read("nodes.kdl"), measures=["pearls", "drowned"], role="diver")
"""


def command(*words, **environment):
    program = os.environ.get("BTLAB", "btlab")
    done = subprocess.run([program, *words, "--json"], check=True, stdout=subprocess.PIPE, env=os.environ | environment)
    return json.loads(done.stdout)


def evolve_by_command(sea, out, *flags, **environment):
    settings = [f"--set={key}={value}" for key, value in SETTINGS.items()]
    return command("evolve", sea, "--out", out, *settings, *flags, **environment)


@pytest.fixture
def sea(tmp_path):
    """The starter project, with a game that declares its own nodes and measures."""
    folder = tmp_path / "sea"
    command("new", folder, "--game", "python")
    (folder / "wrapper.py").write_text(WRAPPER)
    rest = (folder / "experiment.toml").read_text().partition("[evolution]")[2]
    program = json.dumps([sys.executable, "wrapper.py"])
    (folder / "experiment.toml").write_text(f"[world]\ncommand = {program}\n[evolution]{rest}")
    return folder


def processes(sea):
    """The id of each game process that has been started, and that of its parent."""
    return [tuple(map(int, line.split())) for line in (sea / "processes").read_text().splitlines()]


def test_one_worker_two_workers_dask_and_workers_that_are_killed_give_the_same_winner(sea, tmp_path):
    summary = evolve_by_command(sea, tmp_path / "one", "--threads=1")
    assert summary["best"]["mean"] > summary["start"]["mean"] + 5
    evolve_by_command(sea, tmp_path / "two", "--threads=2")
    evolve_by_command(sea, tmp_path / "killed", "--threads=2", MOOD="mortal")
    assert "SIGKILL" in (tmp_path / "killed/game.log").read_text()
    experiment = btlab.Experiment(sea, SETTINGS)
    btlab.evolve(experiment, out=tmp_path / "python", threads=2)
    assert (tmp_path / "python/game.log").exists() and not any(psutil.pid_exists(own) for own, _ in processes(sea))

    (sea / "processes").unlink()
    with local_cluster() as cluster, Client(cluster) as client:
        workers = sorted(client.run(os.getpid).values())
        btlab.evolve(experiment, out=tmp_path / "dask", executor=client.get_executor())
    assert sorted(parent for _, parent in processes(sea)) == workers
    runs = ["one", "two", "killed", "python", "dask"]
    assert len({(tmp_path / run / name).read_text() for run in runs for name in ["best.kdl", "generations.csv"]}) == 2


@pytest.mark.parametrize("executor", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_an_executor_starts_the_game_afresh_for_each_call_and_keeps_its_output(sea, tmp_path, executor):
    with executor(1) as pool:
        for version in ["first", "second"]:
            (sea / "wrapper.py").write_text(f"print('{version} version')\n{WRAPPER}")
            btlab.evolve(btlab.Experiment(sea, SETTINGS), out=tmp_path / version, executor=pool)
            assert f"{version} version" in (tmp_path / version / "game.log").read_text()
        assert not any(psutil.pid_exists(own) for own, parent in processes(sea) if parent == os.getpid())


def test_an_exception_in_a_served_game_makes_its_tree_rank_last(sea, tmp_path):
    flags = ["--set=world.game.chokes=true", "--set=world.retries=0", "--set=evolution.trials=40"]
    assert evolve_by_command(sea, tmp_path / "run", *flags)["failed_trials"] > 0
    report = next((tmp_path / "run/failed").iterdir()).read_text()
    assert "OSError: water in the snorkel" in report and 'wrapper.py", line' in report


def test_on_an_executor_too_a_tree_that_always_raises_ranks_last_and_is_saved(sea, tmp_path):
    play_diver = runpy.run_path(str(sea / "game.py"))["play"]

    def play(trial):
        return 1 / 0 if str(trial.trees()[0]).count("gather") > 1 else play_diver(trial)

    with ThreadPoolExecutor(2) as pool, pytest.warns(RuntimeWarning) as warnings:
        result = btlab.evolve(btlab.Experiment(sea, SETTINGS), play, out=tmp_path / "run", executor=pool)
    assert "rank last" in str(warnings[0].message)
    assert result.summary["failed_trials"] > 0 and result.found_better and str(result.best.tree).count("gather") == 1
    assert "ZeroDivisionError in attempt 4" in next((tmp_path / "run/failed").iterdir()).read_text()


def test_a_game_that_cannot_start_blames_no_tree_and_leaves_no_folder(sea, tmp_path):
    listed = {"world": {"command": ["no-such-game"], "nodes": sea / "nodes.kdl", "measures": ["pearls", "drowned"]}}
    experiment = btlab.Experiment(sea, listed)
    with pytest.raises(btlab.GameError, match="^cannot start the game with `no-such-game`"):
        btlab.evolve(experiment, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()
    with ProcessPoolExecutor(1) as pool, pytest.raises(btlab.GameError, match="^cannot start the game"):
        btlab.evolve(experiment, executor=pool)


def die(trial):
    return os._exit(9) if trial.id == 1 else btlab.play_survival(trial)


def test_a_pool_that_has_lost_a_worker_blames_no_trial(zombies):
    with ProcessPoolExecutor(2) as pool, pytest.raises(btlab.GameError, match="^a worker has died"):
        btlab.evolve(zombies, die, executor=pool)


def test_a_trial_has_a_seed_that_fits_32_bits(zombies):
    with btlab.Search(zombies) as search:
        trial = search.ask()
    assert trial.seed >= 2**32 and trial.seed32 == trial.seed % 2**31


def test_a_library_lists_its_nodes(sea):
    nodes = btlab.Library.read(sea / "nodes.kdl").nodes
    kinds = [(node.name, node.kind) for node in nodes]
    assert kinds == [("air_below", "condition"), ("breathe", "action"), ("gather", "action")]
    share = {"name": "share", "range": {"float": [0, 1]}, "default": 0.5, "positional": True}
    assert nodes[0].parameters == [share] and nodes[2].about.startswith("Swims")
