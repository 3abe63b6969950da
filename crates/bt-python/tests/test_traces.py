"""A Python game sends traces without any code for them."""

import json
import random

import btlab

NODES = """
condition is_wet; condition is_cursed; action shelter; action walk
mapped { selector; guard is_wet; guard is_cursed; shelter; walk }
"""


def evolve(folder, is_cursed):
    def play(trial):
        tally, weather, day = btlab.Tally(trial), random.Random(trial.seed), {}

        def act(name):
            day["action"] = name
            return True

        leaves = {"is_wet": lambda: day["wet"], "shelter": lambda: act("shelter"), "walk": lambda: act("walk")}
        agent = tally.agent(0, leaves | {"is_cursed": lambda: is_cursed(trial)})
        for _ in range(20):
            day.update(wet=weather.random() < 0.5, action=None)
            agent.tick()
            tally.add(0, "comfort", day["action"] == ("shelter" if day["wet"] else "walk"))
        return tally.finish()

    evolution = {"trials": 200, "final_trials": 2, "report_trials": 0}
    settings = {"world.measures": ["comfort"], "evolution": evolution, "fitness": {"comfort": 1, "size": -0.01}}
    result = btlab.evolve(btlab.Experiment(settings=settings, library=btlab.Library(NODES)), play, out=folder)
    assert result.best.measures["comfort"] == 20
    return json.loads((folder / "checkpoint.json").read_text())["private"][0]["state"]["trust"]


def test_the_search_relies_on_its_traces(tmp_path):
    trust = evolve(tmp_path, lambda _: False)
    assert (trust["level"], trust["probes_all"], trust["unstable"]) == ("scores", True, [])


def test_a_condition_that_raises_only_in_a_probe_is_no_longer_probed(tmp_path):
    def is_cursed(trial):
        if "is_cursed" not in str(trial.trees()[0]):
            raise RuntimeError("no tree has asked")
        return False

    trust = evolve(tmp_path, is_cursed)
    assert (trust["level"], trust["unstable"]) == ("scores", ["is_cursed"])
