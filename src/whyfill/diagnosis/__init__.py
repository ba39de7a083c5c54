"""`whyfill.diagnose`: where a table's gaps are, and what is known of why."""

from whyfill.diagnosis.report import Diagnosis, diagnose

__all__ = ["Diagnosis", "diagnose"]
