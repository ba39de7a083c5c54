"""The imputers that the paper compares itself with, and miceforest."""

from __future__ import annotations

import pandas as pd
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestRegressor
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer
from sklearn.linear_model import LinearRegression

from benchmarks import peers


def k_means(table: pd.DataFrame) -> pd.DataFrame:
    """Cluster the mean-filled rows, fill from each cluster's mean or mode, and repeat."""
    filled = peers.mean(table)
    numbers = table.select_dtypes("number")
    for _ in range(3):
        scaled = filled.assign(**((filled[numbers.columns] - numbers.mean()) / numbers.std()))
        points = pd.get_dummies(scaled, dtype=float).fillna(0)
        clusters = KMeans(n_clusters=4, n_init=3, random_state=0).fit_predict(points)
        filled = table.groupby(clusters).transform(_fill_with_typical).fillna(filled)
    return filled


def iterative_linear(table: pd.DataFrame) -> pd.DataFrame:
    """The paper's stand-in for MICE."""
    return _iterative(table, IterativeImputer(LinearRegression(), random_state=0))


def iterative_forest(table: pd.DataFrame) -> pd.DataFrame:
    """The paper's stand-in for MissForest."""
    forest = RandomForestRegressor(n_estimators=100, random_state=0)
    return _iterative(table, IterativeImputer(forest, max_iter=4, random_state=0))


PEERS = {
    "mean": peers.mean,
    "k-means": k_means,
    "KNN": peers.knn,
    "iterative linear": iterative_linear,
    "iterative forest": iterative_forest,
    "miceforest": peers.miceforest,
}


def _fill_with_typical(cells: pd.Series) -> pd.Series:
    if cells.isna().all():
        return cells
    return cells.fillna(cells.mean() if cells.dtype.kind == "f" else cells.mode().iloc[0])


def _iterative(table: pd.DataFrame, imputer: IterativeImputer) -> pd.DataFrame:
    """Labels go in as codes and are rounded back, as in the paper."""
    labels = {
        name: table[name].astype("category").cat for name in table.select_dtypes(exclude="number")
    }
    coded = table.assign(**{name: cat.codes.where(cat.codes >= 0) for name, cat in labels.items()})
    filled = imputer.set_output(transform="pandas").fit_transform(coded)
    for name, cat in labels.items():
        filled[name] = cat.categories[filled[name].round().clip(0, cat.codes.max()).astype(int)]
    return filled
