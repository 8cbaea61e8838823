"""The Celery application."""

from celery import Celery
from django.conf import settings

TASK = "tewa.work"
TIMEOUT_SECONDS = 2

app = Celery("tewa", fixups=[])
app.conf.update(
    accept_content=["json"],
    task_serializer="json",
    task_default_queue="tewa",
    task_ignore_result=True,
    # A busy worker must not hold a message that could have woken an idle one.
    task_acks_late=True,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    broker_connection_timeout=TIMEOUT_SECONDS,
)
if settings.BROKER_URL:
    app.conf.broker_url = settings.BROKER_URL
    app.conf.broker_transport_options = {
        "socket_connect_timeout": TIMEOUT_SECONDS,
        "socket_timeout": 2 * TIMEOUT_SECONDS,
    }
else:
    app.conf.broker_url = "embedded://"
    app.conf.broker_transport = "tewa.site.embedded_broker:Transport"
    app.conf.broker_transport_options = {"file": str(settings.DATA_DIR / "broker.sqlite3")}
