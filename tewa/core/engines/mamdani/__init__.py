"""Mamdani fuzzy inference, as used by Liang (2007)."""

from tewa.core.engines.mamdani.engine import MamdaniEngine

ENGINE = MamdaniEngine
