"""Datatypes, column constraints, and pandas values in and out. Nothing else knows dtypes."""

from whyfill.columns.column import Column, DataType
from whyfill.columns.table import Schema, Table

__all__ = ["Column", "DataType", "Schema", "Table"]
