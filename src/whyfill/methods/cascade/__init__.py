"""The paper's method: one association for each cell, found by falling down a fixed chain.

Start at `chains`, which lists the steps. Each of the six associations has a module.
"""

from whyfill.methods.cascade.method import Cascade, fit_cascade

__all__ = ["Cascade", "fit_cascade"]
