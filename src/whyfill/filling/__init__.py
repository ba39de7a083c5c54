"""The worksheet on which rows are filled, and the means of keeping a row consistent."""

from whyfill.filling.notes import Note
from whyfill.filling.worksheet import Step, Worksheet

__all__ = ["Note", "Step", "Worksheet"]
