"""Limits, fronts and choices."""

import pytest

import btlab

NODES = btlab.Library("action dig; action nap; mapped { sequence; dig; nap }")


def experiment(**settings):
    world = {"agents": 1, "measures": ["gold", "rest"], "deterministic": True}
    evolution = {"trials": 500, **settings.pop("evolution", {})}
    return btlab.Experiment(settings={"world": world, "evolution": evolution, **settings}, library=NODES)


def measures(tree):
    gold = min(str(tree).count("dig"), 4)
    return {"gold": gold, "rest": min(str(tree).count("nap"), 4 - gold)}


def play(trial):
    tally = btlab.Tally(trial)
    for name, value in measures(trial.trees()[0]).items():
        tally.add(0, name, value)
    return tally.finish()


def test_a_result_says_that_the_winner_keeps_its_limit():
    result = btlab.evolve(experiment(fitness={"gold": 1, "rest": {"at_least": 1}}), play)
    assert result.best.measures == {"gold": 3, "rest": 1}
    assert [(check.term, check.is_kept, check.is_sure) for check in result.limits] == [("rest", True, True)]


def test_a_front_comes_in_the_order_of_its_first_objective():
    pareto = {"preset": "pareto", "objectives": {"gold": "more", "rest": "more"}}
    result = btlab.evolve(experiment(evolution=pareto), play)
    assert [tuple(score.measures.values()) for score in result.front] == [(gold, 4 - gold) for gold in range(5)]


def test_scripted_choices_are_saved_and_lead_to_a_tree(tmp_path):
    choices = btlab.Choices(experiment(fitness={"gold": 1}))
    with pytest.raises(btlab.Error, match="nothing has been learned"):
        choices.experiment()
    assert choices.breed(play, trials=200) >= 8
    for _ in range(11):
        left, right = (measures(trial.trees()[0])["rest"] for trial in choices.question())
        choices.choose("neither" if left == right else "left" if left > right else "right")
    choices.take_back()
    choices.save(tmp_path / "choices.json")
    again = btlab.Choices(experiment(), tmp_path / "choices.json")
    assert (len(again), again.words[0], again.fitness) == (10, "More `rest` is better.", choices.fitness)
    assert btlab.evolve(again.experiment(), play).best.measures["rest"] == 4
