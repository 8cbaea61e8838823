"""Real files that may not be passed on. They lie beside the checkout, or their tests skip."""

from pathlib import Path

import pytest

REFERENCE = Path(__file__).resolve().parents[2] / "shared"


def reference(name):
    path = REFERENCE / name
    if not path.exists():
        pytest.skip(f"the reference file {name} is not beside the checkout")
    return path
