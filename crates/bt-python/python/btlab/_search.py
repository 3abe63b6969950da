"""A search by ask and tell, and the two functions that run such a loop for you."""

import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from contextlib import AbstractContextManager, closing, nullcontext
from os import PathLike
from pathlib import Path

from ._command import Command
from ._native import Experiment, Outcome, Source, Tree, Trial, World, play_survival
from ._pool import Play, Pool, played
from ._results import Result, Score, result, score


class Search:
    """A search for a game that keeps its own loop, on any number of threads. Close it, or use it in a `with` block.

    With `out` it keeps a run folder, which `btlab report` opens. If the folder already holds a run, `resume` goes on
    with that run and `force` replaces it.
    """

    def __init__(
        self,
        experiment: Experiment,
        *,
        out: str | PathLike[str] | None = None,
        resume: bool = False,
        force: bool = False,
    ) -> None:
        self._start = experiment.start
        self._source = Source.search(experiment, out, resume, force)
        self._result: Result | None = None
        self._is_closed = False

    def ask(self) -> Trial | None:
        """Returns the next trial, or None if the search is over or is waiting for the outcomes of pending trials."""
        return self._source.ask()

    def tell(self, trial: Trial, outcome: Outcome) -> None:
        """Takes the outcome of a pending trial. Outcomes can be told in any order."""
        self._source.tell(trial, outcome)

    def fail(self, trial: Trial, cause: str) -> None:
        """Reports that a trial could not be played, and raises `TrialError`. The trial will be asked for again."""
        self._source.fail(trial, cause)

    @property
    def progress(self) -> float:
        """The share of the generations' budget that has been used. The confirmation and the final scoring follow."""
        return self._source.progress()

    @property
    def result(self) -> Result | None:
        """The result, or None until the search is over."""
        if self._result is None and not self._is_closed and (summary := self._source.result()) is not None:
            self._result = result(self._start, summary)
            _warn(self._source)
        return self._result

    def close(self) -> None:
        """Saves the run up to its last whole generation, and unlocks its folder."""
        self._result, self._is_closed = self.result, True
        self._source.close()

    def __enter__(self) -> "Search":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def evolve(
    experiment: Experiment,
    play: Play | None = None,
    *,
    out: str | PathLike[str] | None = None,
    resume: bool = False,
    force: bool = False,
    threads: int = 0,
    executor: Executor | None = None,
    retries: int | None = None,
    timeout: float | None = None,
    progress: Callable[[float], object] | None = None,
) -> Result:
    """Runs a whole search. Its result does not depend on where the trials are played, or in which order.

    The winner is the start tree unless another tree has beaten it. A problem with the game or the folder that does not
    end the search is reported as a `RuntimeWarning`.

    Args:
        play: Plays one trial. The survival game needs none, and neither does a game with a `world.command`.
        out, resume, force: These are as for a `Search`. However the call ends, the folder can be resumed.
        threads: How many threads, or copies of such a game, play without an executor. 0 means one for each core.
        executor: Plays the trials, such as Dask's `client.get_executor()`. Without one, an exception in `play`
            propagates unchanged.
        retries: How often the executor plays a trial again after it has raised or timed out. The default is
            `world.retries` for a game with a command, and otherwise 2. After that the tree ranks last, and is saved in
            the run folder. If the start tree fails in the same trial, `TrialError` is raised.
        timeout: The seconds that the executor has for a trial. The clock restarts whenever a trial that was submitted
            earlier ends, so time spent waiting for missing workers counts too.
        progress: Is called now and then with the share of the budget that has been used.
    """
    _check(experiment, play, executor, retries, timeout)
    with (
        _player(experiment, play, threads, executor, out) as player,
        closing(Source.search(experiment, out, resume, force)) as source,
    ):
        if isinstance(player, World) and out is not None:
            player.log_into(out)
        _play_all(source, player, executor, retries, timeout, progress)
        _warn(source)
        return result(experiment.start, source.result())


def evaluate(
    experiment: Experiment,
    trees: Iterable[Tree],
    play: Play | None = None,
    *,
    threads: int = 0,
    executor: Executor | None = None,
    retries: int | None = None,
    timeout: float | None = None,
    progress: Callable[[float], object] | None = None,
) -> list[Score]:
    """Scores each tree in `evolution.final_trials` trials on the same fresh seeds.

    A tree that keeps failing raises `TrialError`. The rest is as in `evolve`.
    """
    listed = list(trees)
    source = Source.evaluation(experiment, listed)
    play_source(source, experiment, play, threads, executor, retries, timeout, progress)
    _warn(source)
    return [score(*pair) for pair in zip(listed, source.result(), strict=True)]


def play_source(
    source: Source,
    experiment: Experiment,
    play: Play | None,
    threads: int,
    executor: Executor | None,
    retries: int | None,
    timeout: float | None,
    progress: Callable[[float], object] | None,
) -> None:
    """Plays all trials of a source that has no run folder."""
    _check(experiment, play, executor, retries, timeout)
    with _player(experiment, play, threads, executor, None) as player:
        _play_all(source, player, executor, retries, timeout, progress)


def _warn(source: Source) -> None:
    for warning in source.warnings():
        warnings.warn(warning, RuntimeWarning, stacklevel=3)


def _check(
    experiment: Experiment, play: Play | None, executor: Executor | None, retries: int | None, timeout: float | None
) -> None:
    """Checks the arguments before a run folder is touched."""
    if not (callable(play) or (play is None and (experiment.is_survival or experiment.has_command))):
        raise TypeError("`play` must be a function that plays one trial, unless the experiment has `world.command`")
    if (retries or 0) < 0 or not (timeout is None or timeout > 0):
        raise ValueError("`retries` must be at least 0, and `timeout` above 0")
    if executor is None and timeout is not None:
        raise ValueError("`timeout` needs an executor")
    if executor is None and retries is not None and play is None and experiment.has_command:
        raise ValueError("`retries` needs an executor. Without one, set `world.retries`")


def _player(
    experiment: Experiment, play: Play | None, threads: int, executor: Executor | None, out: str | PathLike[str] | None
) -> AbstractContextManager[World | Play]:
    """Returns what plays the trials. A game for btlab's own threads starts now, before the run folder is touched."""
    if play is not None:
        return nullcontext(play)
    if executor is None:
        return closing(World(experiment, threads))
    if experiment.is_survival:
        return nullcontext(play_survival)
    return closing(Command(None if out is None else Path(out).resolve()))


def _play_all(
    source: Source,
    player: World | Play,
    executor: Executor | None,
    retries: int | None,
    timeout: float | None,
    progress: Callable[[float], object] | None,
) -> None:
    show = progress or (lambda _: None)
    if isinstance(player, World):
        source.play_in(player, show)
    elif executor is not None:
        source.play_on(Pool(executor, player), retries, timeout, show)
    else:
        while (trial := source.ask()) is not None:
            source.tell(trial, played(player, trial))
            show(source.progress())
