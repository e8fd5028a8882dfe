"""Benchmarks: `python3 run.py bench [NAME]...`. Each module has a `run` that yields its figures."""
