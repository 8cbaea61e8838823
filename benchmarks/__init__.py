"""Each feature beside its fastest peer. `python -m benchmarks` runs them all."""
