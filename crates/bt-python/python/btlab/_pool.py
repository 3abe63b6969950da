"""Adapts a `concurrent.futures` executor to the workers of btlab's own executor, which decides what is retried."""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait

from ._native import GameError, Outcome, Trial, TrialError

Play = Callable[[Trial], Outcome]

POLL_SECONDS = 0.1
"""How long one wait may take. An endless wait would keep Ctrl-C and timeouts from being noticed."""

BROKEN = (
    "a worker has died, and the executor takes no more trials. It cannot tell which trial that worker was playing\n"
    "help: go on with resume=True and a new executor. To have a game that dies started again, give it a `world.command`"
)


def played(play: Play, trial: Trial, _job: int = 0) -> Outcome:
    """Plays a trial. The job's number keeps a scheduler that caches results from repeating a failure on a retry."""
    outcome = play(trial)
    if not isinstance(outcome, Outcome):
        raise TypeError(f"`play` must return `Tally.finish()`, not {outcome!r}")
    return outcome


class Pool:
    """The workers that `Source.play_on` starts its jobs on."""

    def __init__(self, executor: Executor, play: Play) -> None:
        self.executor, self.play = executor, play
        self.jobs: dict[int, tuple[Future[Outcome], Trial, int]] = {}
        self.errors: dict[int, BaseException] = {}
        """The latest exception of each trial that has failed, by the trial's id."""

    def start(self, job: int, trial: Trial, attempt: int) -> None:
        try:
            future = self.executor.submit(played, self.play, trial, job)
        except BrokenExecutor as error:
            future = _failed(error)
        self.jobs[job] = future, trial, attempt

    def wait(self) -> list[tuple[int, Trial, Outcome | str, bool]]:
        """Returns each ended job with its trial, its outcome or why it failed, and whether that failure is fatal."""
        wait([future for future, _, _ in self.jobs.values()], POLL_SECONDS, FIRST_COMPLETED)
        return [self._end(job) for job, (future, _, _) in list(self.jobs.items()) if future.done()]

    def time_out(self, job: int, seconds: float) -> None:
        future, trial, attempt = self.jobs[job]
        future.cancel()
        self.jobs[job] = _failed(TimeoutError(f"it took more than {seconds} s")), trial, attempt

    def abandon(self, job: int) -> None:
        self.jobs.pop(job)[0].cancel()

    def _end(self, job: int) -> tuple[int, Trial, Outcome | str, bool]:
        future, trial, attempt = self.jobs.pop(job)
        error = TrialError("it was cancelled") if future.cancelled() else future.exception()
        if error is None:
            return job, trial, future.result(), False
        self.errors[trial.id] = error
        if isinstance(error, BrokenExecutor):
            return job, trial, BROKEN, True
        if isinstance(error, GameError):
            return job, trial, str(error), True
        return job, trial, f"{type(error).__name__} in attempt {attempt}: {error}", False


def _failed(error: BaseException) -> Future[Outcome]:
    future: Future[Outcome] = Future()
    future.set_exception(error)
    return future
