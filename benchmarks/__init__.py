"""Each feature beside its fastest peer. `./run benchmarks` runs them all."""
