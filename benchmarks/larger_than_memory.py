"""Fit and fill Parquet that is larger than all the workers' memory, on a local Dask cluster.

python -m benchmarks.larger_than_memory [--partitions 140]
"""

import argparse
import resource
import tempfile
import time
from pathlib import Path

import dask.dataframe as dd
import numpy as np
import pandas as pd
from distributed import Client, LocalCluster

import whyfill

WORKERS = 2
WORKER_BYTES = 700 * 10**6
ROWS_PER_PARTITION = 50_000
COLUMNS = 24
MISSING = 0.005


def partition(number: int, *, gaps: bool = True) -> pd.DataFrame:
    """Correlated measurements that drift from file to file, so the first is no sample of all."""
    loadings = np.random.default_rng(0).normal(size=(4, COLUMNS))
    rng = np.random.default_rng([1, number])
    factors = rng.normal(size=(ROWS_PER_PARTITION, 4)) + number / 100
    values = factors @ loadings + rng.normal(0, 0.5, (ROWS_PER_PARTITION, COLUMNS))
    frame = pd.DataFrame(values).add_prefix("x")
    frame["site"] = pd.array(np.where(factors[:, 0] > 0.5, "north", "south"), dtype="string")
    return frame.mask(rng.random(frame.shape) < MISSING) if gaps else frame


def peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--partitions", type=int, default=140)
    count = parser.parse_args().partitions
    with (
        tempfile.TemporaryDirectory() as scratch,
        LocalCluster(
            n_workers=WORKERS,
            threads_per_worker=1,
            memory_limit=WORKER_BYTES,
            host="127.0.0.1",
            dashboard_address=None,
            local_directory=scratch,
        ) as cluster,
        Client(cluster) as client,
    ):
        source, copied, filled = (Path(scratch, name) for name in ("in", "copy", "out"))
        dd.from_map(partition, range(count)).to_parquet(source, write_index=False)
        size = sum(file.stat().st_size for file in source.iterdir())
        workers, ddf, times = set(client.nthreads()), dd.read_parquet(source), [time.monotonic()]
        ddf.to_parquet(copied, write_index=False)
        times.append(time.monotonic())
        model = whyfill.fit(ddf)
        times.append(time.monotonic())
        model.impute(ddf).data.to_parquet(filled, write_index=False)
        times.append(time.monotonic())

        assert set(client.nthreads()) == workers, "a worker ran out of memory"
        last = f"part.{count - 1}.parquet"
        before, after = pd.read_parquet(source / last), pd.read_parquet(filled / last)
        pd.testing.assert_frame_equal(after, model.impute(before).data, check_exact=True)
        peak = max(client.run(peak_bytes).values())

    truth, gaps = partition(count - 1, gaps=False)["x0"], before["x0"].isna()
    errors = [(guess - truth)[gaps].pow(2).mean() ** 0.5 for guess in (after["x0"], truth.mean())]
    copying, fitting, filling = np.diff(times)
    print(f"{count * ROWS_PER_PARTITION:,} rows by {COLUMNS + 1} columns: {size / 1e9:.2f} GB")
    print(f"{WORKERS} workers of {WORKER_BYTES / 1e9:.2f} GB; the peak was {peak / 1e9:.2f} GB")
    print(f"copy {copying:.0f} s, fit {fitting:.0f} s, fill and write {filling:.0f} s")
    print(f"the last partition is as in pandas, with {errors[0] / errors[1]:.2f} of a mean's error")


if __name__ == "__main__":
    main()
