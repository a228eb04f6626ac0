"""Datasets, evaluators, baselines and benchmarks."""
