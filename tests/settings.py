"""The real settings, on a throw-away data folder, whatever the environment says."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("TEWA_")]:
    if not name.startswith("TEWA_TEST_"):
        del os.environ[name]
_folder = os.environ["TEWA_DATA_DIR"] = tempfile.mkdtemp(prefix="tewa-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
# Playwright keeps an event loop running in the tests' thread.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"

from tewa.site.settings import *  # noqa: E402, F403
from tewa.site.settings import DATABASES  # noqa: E402

if os.environ.get("TEWA_TEST_DATABASE") == "postgresql":
    # The tests start the server, and fill in its port.
    DATABASES["default"] = {
        "ENGINE": "tewa.site.postgresql",
        "NAME": "tewa",
        "USER": "tewa",
        "HOST": "127.0.0.1",
    }
else:
    # A file, so that threads meet the same locks as in production.
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True
