"""TEWA: a threat-evaluation workbench for recorded and simulated air tracks."""

__version__ = "1.0.0"
