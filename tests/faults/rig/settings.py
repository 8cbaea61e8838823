from tewa.site.settings import *  # noqa: F403
from tewa.site.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "tests.faults.rig"]
