"""Evolves the survival game's zombies on a Dask cluster of two worker processes on this machine."""

import sys

from dask.distributed import Client, LocalCluster

import btlab


def local_cluster() -> LocalCluster:
    """Binds everything to 127.0.0.1, including the HTTP servers that Dask starts even without a dashboard."""
    return LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )


def main(out: str, trials: int) -> None:
    experiment = btlab.Experiment.survival(settings={"evolution.trials": trials})
    with local_cluster() as cluster, Client(cluster) as client:
        result = btlab.evolve(experiment, out=out, resume=True, executor=client.get_executor(), timeout=60)
    print(result.best.tree)
    print(f"It scores {result.best.mean:.0f}. To watch it: btlab report {out}")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "runs/cluster", int(sys.argv[2]) if len(sys.argv) > 2 else 1000)
