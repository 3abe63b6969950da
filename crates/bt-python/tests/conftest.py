import os
import subprocess

import pytest

import btlab

SETTINGS = {"evolution.trials": 200, "evolution.seed": 7, "evolution.final_trials": 4, "evolution.report_trials": 2}


@pytest.fixture(scope="session")
def zombies():
    return btlab.Experiment.survival(settings=SETTINGS)


@pytest.fixture(scope="session")
def is_like_the_commands(tmp_path_factory):
    """Tells whether a folder has the results that the program in BTLAB gets for `zombies`."""
    reference = tmp_path_factory.mktemp("command")
    settings = [f"--set={key}={value}" for key, value in SETTINGS.items()]
    subprocess.run([os.environ.get("BTLAB", "btlab"), "evolve", "--out", reference, *settings], check=True)
    names = ["best.kdl", "generations.csv", "report.json"]
    return lambda folder: all((folder / name).read_bytes() == (reference / name).read_bytes() for name in names)
