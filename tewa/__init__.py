"""TEWA: a threat-evaluation workbench for recorded and simulated air tracks."""

from typing import TYPE_CHECKING, Any

from tewa.core.errors import InputError

if TYPE_CHECKING:
    from tewa.library import score

__version__ = "1.0.0"
__all__ = ["InputError", "score"]


def __getattr__(name: str) -> Any:
    # On first use, so that importing the package does not load numpy and polars.
    if name == "score":
        from tewa.library import score

        return score
    raise AttributeError(f"module 'tewa' has no attribute {name!r}")
