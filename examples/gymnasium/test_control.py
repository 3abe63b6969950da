import json
from pathlib import Path

import control
import gymnasium
import pytest

import btlab

HERE = Path(__file__).parent


@pytest.mark.parametrize("task", control.TASKS)
def test_tree_on_the_page_passes_gymnasiums_threshold_on_new_seeds(task):
    score = control.solve(task, seed=2, out=None, is_stored=True)
    assert score.measures["reward"] >= gymnasium.spec(control.TASKS[task][0]).reward_threshold
    assert score.tree.size <= 25 and str(score.tree) in (HERE / "README.md").read_text()


@pytest.mark.parametrize("task", control.TASKS)
def test_short_run_ends_with_a_replay(task, tmp_path):
    short = {"trials": 30, "final_trials": 2, "report_trials": 1}
    settings = {"world": {"measures": ["reward"], "game": {"task": task}}, "evolution": short, "fitness.reward": 1}
    btlab.evolve(btlab.Experiment(settings=settings, library=control.library(task)), control.play, out=tmp_path)
    replay = json.loads((tmp_path / "report.json").read_text())["recordings"][0]["replay"]
    assert replay["frames"] > 5 and [own["name"] for own in replay["actors"] if own["agent"]] == [task]
