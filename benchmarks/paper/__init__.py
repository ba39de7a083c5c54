"""The experiments of "Explainable Data Imputation using Constraints", on public tables."""
