"""Ask and tell, the survival game, Ctrl-C and the interpreter lock."""

import os
import pickle
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import btlab


def again(value):
    return pickle.loads(pickle.dumps(value))


def test_threads_give_what_the_command_line_gives(zombies, is_like_the_commands, tmp_path):
    result = btlab.evolve(zombies, out=tmp_path)
    assert is_like_the_commands(tmp_path) and again(result) == result
    assert result.best.tree == btlab.Tree.read(tmp_path / "best.kdl")
    assert btlab.evaluate(zombies, [result.best.tree, zombies.start]) == [result.best, result.start]
    with pytest.raises(btlab.Error, match="resume=True"):
        btlab.evolve(zombies, out=tmp_path)


def test_pickled_trials_told_in_reverse_give_it_too(zombies, is_like_the_commands, tmp_path):
    with btlab.Search(zombies, out=tmp_path) as search:
        with pytest.raises(btlab.TrialError, match="seed .* no disc"):
            search.fail(search.ask(), "no disc")
        while search.result is None:
            for trial in reversed(list(iter(search.ask, None))):
                search.tell(trial, again(btlab.play_survival(again(trial))))
    assert is_like_the_commands(tmp_path)


def test_threads_can_share_a_search_and_cannot_mix_up_outcomes(zombies, is_like_the_commands, tmp_path):
    def work(_):
        while search.result is None:
            if trial := search.ask():
                search.tell(trial, btlab.play_survival(trial))

    with btlab.Search(zombies, out=tmp_path) as search, ThreadPoolExecutor(3) as pool:
        trials = [search.ask(), search.ask()]
        with pytest.raises(btlab.Error, match="not that of trial 0"):
            search.tell(trials[0], btlab.play_survival(trials[1]))
        for trial in trials:
            search.tell(trial, btlab.play_survival(trial))
        list(pool.map(work, range(3)))
    assert search.result.best.tree == btlab.Tree.read(tmp_path / "best.kdl") and is_like_the_commands(tmp_path)


def test_ctrl_c_stops_a_run_that_can_then_be_resumed(zombies, is_like_the_commands, tmp_path):
    """No Python code runs on this thread meanwhile, so only the native loop can notice the signal."""
    shares = []

    def press_ctrl_c():
        while not (shares and shares[-1] > 0.2):
            pass
        os.kill(os.getpid(), signal.SIGINT)

    # A process that was started in the background ignores the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=press_ctrl_c, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        btlab.evolve(zombies, out=tmp_path, threads=1, progress=shares.append)
    assert shares[-1] < 1
    assert btlab.evolve(zombies, out=tmp_path, resume=True).summary["resumed_from"] > 0
    assert is_like_the_commands(tmp_path)


@pytest.mark.parametrize("is_whole_run", [False, True])
def test_other_threads_run_meanwhile(is_whole_run):
    """Python is told never to switch threads by itself, so the other only runs if the call lets go of the lock."""
    experiment = btlab.Experiment.survival(settings={"evolution.final_trials": 1, "world.trial_seconds": 600})
    trial, gate, woken, usual = btlab.Search(experiment).ask(), threading.Lock(), [], sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        with gate:
            threading.Thread(target=lambda: woken.append(gate.acquire())).start()
        btlab.evaluate(experiment, [experiment.start]) if is_whole_run else btlab.play_survival(trial)
        assert woken
    finally:
        sys.setswitchinterval(usual)


def own_game(**settings):
    library = btlab.Library("action dig; mapped { dig }")
    usual = {"world": {"measures": ["gold"], "game": {"odd key": [1.5, "é"]}}, "fitness.gold": 1}
    return btlab.Experiment(settings=usual | settings, library=library, start=btlab.Tree("dig"))


def test_own_game_gets_its_settings_and_its_exceptions():
    def play(trial):
        raise KeyError(again(trial).experiment.game)

    with pytest.raises(KeyError) as caught:
        btlab.evolve(own_game(), play)
    assert caught.value.args == ({"odd key": [1.5, "é"]},)


def test_bad_arguments_are_refused_before_a_folder_is_made(tmp_path):
    with pytest.raises(btlab.Error, match="did you mean `trials`"):
        own_game(evolution={"trails": 5})
    with pytest.raises(TypeError, match="`evolution.seed` cannot be None"):
        own_game(**{"evolution.seed": None})
    with pytest.raises(TypeError, match="`play` must be"):
        btlab.evolve(own_game(), out=tmp_path / "run")
    assert not (tmp_path / "run").exists()
    with pytest.raises(btlab.Error, match="did you mean `gold`"):
        btlab.Tally(btlab.Search(own_game()).ask()).add(0, "golt")
