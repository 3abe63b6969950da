"""Has an executor play trials, and tries again where that fails."""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from dataclasses import dataclass
from time import monotonic

from ._native import Outcome, Source, Trial, TrialError

Play = Callable[[Trial], Outcome]

MOST_OUT = 1024
"""Enough for a large cluster, and a bound on what waits in its queue."""

LOOK_EVERY_S = 0.1
"""A wait with no end would keep Ctrl-C and timeouts from being noticed."""


@dataclass
class Attempt:
    trial: Trial
    number: int
    since: float
    """When it can last have begun, as far as can be told: an executor need not say."""


def played(play: Play, trial: Trial, _attempt: int = 1) -> Outcome:
    """The attempt's number keeps a scheduler that remembers results from giving a retry the same failure."""
    outcome = play(trial)
    if not isinstance(outcome, Outcome):
        raise TypeError(f"`play` must return `Tally.finish()`, not {outcome!r}")
    return outcome


class Pool:
    def __init__(self, executor: Executor, play: Play, retries: int, timeout: float | None) -> None:
        self.executor, self.play, self.retries, self.timeout = executor, play, retries, timeout
        self.out: dict[Future[Outcome], Attempt] = {}
        """In the order of submitting."""

    def play_all(self, source: Source, show: Callable[[float], object]) -> None:
        try:
            while True:
                while len(self.out) < MOST_OUT and (trial := source.ask()) is not None:
                    self.submit(trial, 1)
                if not self.out:
                    return
                wait(self.out, LOOK_EVERY_S, FIRST_COMPLETED)
                self.collect(source)
                show(source.progress())
        finally:
            for future in self.out:
                future.cancel()

    def submit(self, trial: Trial, number: int) -> None:
        self.out[self.executor.submit(played, self.play, trial, number)] = Attempt(trial, number, monotonic())

    def collect(self, source: Source) -> None:
        now, has_made_way = monotonic(), False
        for future, attempt in list(self.out.items()):
            if future.done():
                del self.out[future]
                has_made_way = True
                error = TrialError("it was cancelled") if future.cancelled() else future.exception()
                if error is None:
                    source.tell(attempt.trial, future.result())
                else:
                    self.retry(source, attempt, error)
            elif has_made_way:
                attempt.since = now
            elif self.timeout is not None and now - attempt.since > self.timeout:
                del self.out[future]
                future.cancel()
                self.retry(source, attempt, TimeoutError(f"it took more than {self.timeout} s"))

    def retry(self, source: Source, attempt: Attempt, error: BaseException) -> None:
        if attempt.number <= self.retries and not isinstance(error, BrokenExecutor):
            return self.submit(attempt.trial, attempt.number + 1)
        try:
            source.fail(attempt.trial, f"{type(error).__name__} in attempt {attempt.number}: {error}")
        except TrialError as report:
            raise report from error
