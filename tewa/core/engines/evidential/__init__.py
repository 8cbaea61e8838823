"""An evidential network of belief functions (Benavoli and others 2007)."""

from tewa.core.engines.evidential.engine import EvidentialEngine

ENGINE = EvidentialEngine
