"""Data flows one way: frame, columns, associations, method, result, explorer."""

import ast
import subprocess
import sys
from pathlib import Path

SOURCE = Path(__file__).parents[2] / "src/whyfill"
# A part may import from its own layer and from those above it in this list.
LAYERS = [
    "arrays covariance explanation extras files frames phrases progress threads",
    "columns",
    "associations",
    "display filling listings",
    "gaps",
    "options",
    "methods",
    "checking diagnosis explaining output",
    "result",
    "dask model storage",
    "api",
    "evaluation",
    "__init__",
    "demo explorer sklearn",
    "__main__ cli",
]
LAYER_OF = {part: depth for depth, layer in enumerate(LAYERS) for part in layer.split()}


def imported_parts(path):
    """Yield the parts that a module imports as it loads."""
    for statement in ast.parse(path.read_text("utf-8")).body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            prefix = [statement.module] if isinstance(statement, ast.ImportFrom) else []
            for name in statement.names:
                package, part, *_ = [*".".join([*prefix, name.name]).split("."), "__init__"]
                if package == "whyfill" and part != "__version__":
                    yield part if part in LAYER_OF else "__init__"


def test_no_part_imports_from_a_later_layer():
    backwards = []
    for path in SOURCE.rglob("*.py"):
        own = path.relative_to(SOURCE).parts[0].removesuffix(".py")
        assert own in LAYER_OF, f"Give {own} a place in LAYERS."
        later = [part for part in imported_parts(path) if LAYER_OF[part] > LAYER_OF[own]]
        backwards += [f"{path.relative_to(SOURCE)} imports {part}" for part in later]
    assert not backwards


def test_importing_and_filling_load_no_widget_or_optional_library():
    script = """import sys, pandas, whyfill
whyfill.impute(pandas.DataFrame({"a": [1, 2, None], "b": [2, 4, 6]}))
print(*sys.modules)"""
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    unwanted = {"anywidget", "ipycytoscape", "ipywidgets", "IPython", "dask", "polars", "sklearn"}
    assert "whyfill" in loaded
    assert not unwanted.intersection(loaded)
