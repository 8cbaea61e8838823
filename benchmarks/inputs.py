"""The generated files that several benchmarks share."""

from pathlib import Path

from benchmarks.harness import kept
from tewa.core.tracks.simulator.demos import demo
from tewa.core.tracks.simulator.exercise import benchmark


def exercise_files(reports: int = 1_000_000) -> tuple[Path, Path]:
    """Tracks interleaved by time, with cues, and their 10 assets."""
    return (
        kept(f"exercise-{reports}.csv", lambda path: benchmark(reports).table.write_csv(path)),
        kept(f"assets-{reports}.csv", lambda path: benchmark(reports).asset_table.write_csv(path)),
    )


def demo_files() -> tuple[Path, Path]:
    slug = "johansson-falkman"
    return (
        kept("demo.csv", lambda path: demo(slug).table.write_csv(path)),
        kept("demo-assets.csv", lambda path: demo(slug).asset_table.write_csv(path)),
    )
