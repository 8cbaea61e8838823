"""Where the shipped templates, static files and fixtures are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries them inside the package; a checkout keeps them at its top level.
RESOURCES = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent

TEMPLATES = RESOURCES / "templates"
STATIC = RESOURCES / "static"
FIXTURES = RESOURCES / "fixtures"
