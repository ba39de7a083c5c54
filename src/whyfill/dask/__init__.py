"""Dask frames: a model is fitted on a sample of all partitions, and fills each one on its own."""

from whyfill.dask.result import LazyResult
from whyfill.dask.sampling import learning_sample

__all__ = ["LazyResult", "learning_sample"]
