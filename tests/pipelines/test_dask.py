import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

import whyfill
from tests.pipelines.tables import orders, readings
from whyfill.dask import sampling


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_port": 0}
    with (
        LocalCluster(n_workers=2, threads_per_worker=2, **options) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def on_cluster(client):
    with dask.config.set(scheduler=client):
        yield client


def assert_same_cells(found, expected):
    pd.testing.assert_frame_equal(found.reset_index(drop=True), expected, check_dtype=False)


@pytest.mark.parametrize("method", ["combined", "cascade"])
def test_fills_on_a_cluster_are_those_of_the_pandas_call(on_cluster, tmp_path, method):
    dd.from_pandas(orders(), npartitions=5).to_parquet(tmp_path)
    ddf = dd.read_parquet(tmp_path)
    expected = whyfill.impute(ddf.compute(), method=method, order_by=())
    result = whyfill.impute(ddf, method=method)
    pd.testing.assert_frame_equal(result.data.compute(), expected.data, check_exact=True)
    pd.testing.assert_frame_equal(result.filled.compute(), expected.filled)
    pd.testing.assert_frame_equal(result.summary, expected.summary)
    assert_same_cells(result.cells.compute(), expected.cells)
    assert result.data.dtypes.equals(ddf.dtypes)


def test_the_model_reaches_each_worker_once(on_cluster):
    def count_arrivals():
        made = whyfill.Model.__init__

        def counting(self, *arguments):
            whyfill.Model.arrivals += 1
            made(self, *arguments)

        whyfill.Model.arrivals, whyfill.Model.__init__ = 0, counting

    frame = orders()
    on_cluster.run(count_arrivals)
    whyfill.fit(frame, order_by=()).impute(dd.from_pandas(frame, npartitions=24)).data.compute()
    assert max(on_cluster.run(lambda: whyfill.Model.arrivals).values()) == 1


def test_nothing_is_computed_until_asked():
    frame = orders()
    ddf, model = dd.from_pandas(frame, npartitions=3), whyfill.fit(frame, order_by=())
    with dask.config.set(scheduler=lambda *_, **__: pytest.fail("computed")):
        result = model.impute(ddf)
        assert (result.data.npartitions, result.cells.npartitions) == (3, 3)
        assert "3 partitions" in repr(result)


def test_empty_and_complete_partitions_agree_with_the_rest():
    frame = orders()[["seats", "price", "total"]].sort_values("seats", ignore_index=True)
    ddf = dd.from_pandas(frame, npartitions=40)
    ddf, model = ddf[(ddf["seats"] != 3).fillna(True)], whyfill.fit(frame)
    assert 0 in ddf.map_partitions(len).compute().tolist()
    cells = model.impute(ddf).cells
    pd.testing.assert_frame_equal(
        cells.compute().reset_index(drop=True), model.impute(ddf.compute()).cells
    )


def test_a_category_that_the_frame_lacks_is_not_lost(tmp_path):
    old = orders()
    new = old.assign(city=old["city"].where(old["city"] != "Oslo").astype("category"))
    model = whyfill.fit(old, order_by=())
    lazy = model.impute(dd.from_pandas(new, npartitions=4)).data
    assert not lazy["city"].cat.known
    assert lazy["city"].compute().tolist() == model.impute(new).data["city"].tolist()


def test_ranges_labels_and_lookups_come_from_all_partitions(monkeypatch):
    monkeypatch.setattr(sampling, "MOST_ROWS", 400)
    frame = orders(6000).sort_values("price", ignore_index=True)
    frame.loc[5990, ["depot", "city", "plan"]] = ["D9", "Bern", "rare"]
    frame["note"] = pd.Series({5000: "fragile"}, dtype="string")
    ddf = dd.from_pandas(frame, npartitions=12)
    # Workers in other processes would not see the smaller sample size.
    with dask.config.set(scheduler="sync"):
        model, again, other = (whyfill.fit(ddf, seed=seed) for seed in (0, 0, 1))
    whole = whyfill.fit(frame, order_by=())
    for sampled, full in zip(model.schema.columns, whole.schema.columns, strict=True):
        assert sampled.count < 500
        assert (sampled.grid.low, sampled.grid.high) == (full.grid.low, full.grid.high)
        assert sampled.level_count == full.level_count
    price = model.schema.columns[model.schema.position("price")]
    assert price.mean == pytest.approx(frame["price"].mean(), rel=0.06)
    assert model.impute(frame.loc[[5990]].assign(city=None)).data["city"].item() == "Bern"
    assert model.columns.equals(again.columns)
    assert not model.columns.equals(other.columns)


def test_a_frame_larger_than_the_sample_is_fitted_on_the_cluster(on_cluster):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": np.sort(rng.normal(size=120_000)), "kind": "usual"})
    frame.loc[77_777, "kind"] = "rare"
    x, kind = whyfill.fit(dd.from_pandas(frame, npartitions=10)).schema.columns
    assert sampling.MOST_ROWS <= x.count <= sampling.MOST_ROWS + 3
    assert (x.grid.low, x.grid.high) == (frame["x"].min(), frame["x"].max())
    assert kind.codec.levels == ("usual", "rare")


def test_time_order_is_refused_or_left_out():
    frame = readings()
    ddf, timed = dd.from_pandas(frame, npartitions=3), whyfill.fit(frame)
    assert timed.time_order is not None
    assert whyfill.fit(ddf).time_order is None
    with pytest.raises(ValueError, match="another partition"):
        whyfill.fit(ddf, order_by="date")
    with pytest.raises(ValueError, match=r"disable\(kind='TIME'\)"):
        timed.impute(ddf)
    untimed = timed.disable(kind="TIME")
    assert untimed.impute(ddf).data["level"].compute().equals(untimed.impute(frame).data["level"])


def test_calls_that_need_all_rows_at_once_name_the_remedy():
    frame = orders()
    ddf, model = dd.from_pandas(frame, npartitions=2), whyfill.fit(frame, order_by=())
    for call in (model.draw, model.check, whyfill.diagnose, model.impute(ddf).explain):
        with pytest.raises(TypeError, match=r"compute\(\)"):
            call(ddf)
