"""The combined method: an additive model of what each row has, corrected by similar rows."""

from whyfill.methods.combined.method import Combined, fit_combined

__all__ = ["Combined", "fit_combined"]
