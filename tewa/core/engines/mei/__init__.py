"""The Bayesian and fuzzy Bayesian classifiers (Mei 2013)."""

from tewa.core.engines.mei.engine import MeiEngine

ENGINE = MeiEngine
