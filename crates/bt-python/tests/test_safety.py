"""What reaches Python of the confirmation, of invalid scores and of a false claim to be deterministic."""

import math
import random

import pytest

import btlab

NODES = "action safe\naction risky\nmapped { sequence; safe; risky }"


def experiment(start="safe", **settings):
    settings = {"world.measures": ["points"], "fitness": {"points": 1, "size": -0.01}, **settings}
    return btlab.Experiment(settings=settings, library=btlab.Library(NODES), start=btlab.Tree(start))


def game(risk):
    def play(trial):
        tally = btlab.Tally(trial)
        tally.add(0, "points", risk(random.Random(trial.seed)) if "risky" in str(trial.trees()[0]) else 10)
        return tally.finish()

    return play


@pytest.mark.parametrize(("start", "found_better"), [("safe", False), ("risky", True)])
def test_result_says_whether_the_start_tree_was_beaten(start, found_better):
    result = btlab.evolve(experiment(start, **{"evolution.trials": 400}), game(lambda chance: chance.gauss(0, 3)))
    assert "risky" not in str(result.best.tree) and result.found_better == found_better


def test_invalid_scores_are_counted_and_not_left_out():
    play = game(lambda chance: 11 if chance.random() < 0.5 else -math.inf)
    safe, risky = btlab.evaluate(experiment(), [btlab.Tree("safe"), btlab.Tree("risky")], play)
    assert safe.invalid == 0 and risky.invalid > 30 and math.isnan(risky.mean)


def test_false_claim_to_be_deterministic_is_a_warning_and_gives_no_exact_score():
    claimed = experiment("risky", **{"world.deterministic": True, "evolution.trials": 400})
    play = game(lambda chance: chance.gauss(0, 20))
    with pytest.warns(RuntimeWarning, match="deterministic"):
        assert btlab.evolve(claimed, play).start.stderr > 1
    with pytest.warns(RuntimeWarning, match="deterministic"):
        assert btlab.evaluate(claimed, [claimed.start], play)[0].stderr > 1


def test_saving_a_tree_replaces_no_library(tmp_path):
    (tmp_path / "nodes.kdl").write_text(NODES)
    with pytest.raises(btlab.Error, match="is no tree file"):
        btlab.Tree("safe").save(tmp_path / "nodes.kdl")
    assert (tmp_path / "nodes.kdl").read_text() == NODES
    for text in ["safe", "risky"]:
        btlab.Tree(text).save(tmp_path / "tree.kdl")
    assert btlab.Tree.read(tmp_path / "tree.kdl") == btlab.Tree("risky")
    with pytest.raises(btlab.Error, match=r"^cannot write `[^`]*`: [^`]*$"):
        btlab.Tree("safe").save(tmp_path / "nodes.kdl" / "tree.kdl")
