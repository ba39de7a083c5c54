"""Peers' fills are slow and seeded, so they are kept on disk. Delete the folder to start afresh."""

from pathlib import Path

from joblib import Memory

cached = Memory(Path(__file__).parents[1] / ".benchmark_cache", verbose=0).cache
