"""`model.check`: observed cells that break a rule or something learned."""

from whyfill.checking.report import check_cells

__all__ = ["check_cells"]
