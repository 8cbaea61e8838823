"""Templates with a two-stage exception loop (Liebhaber and Feher 2002)."""

from tewa.core.engines.templates.engine import TemplatesEngine

ENGINE = TemplatesEngine
