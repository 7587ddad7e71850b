import os

from psycopg.conninfo import conninfo_to_dict

_connection = conninfo_to_dict(os.environ["ANTAHKARANA_DATABASE_URL"])
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": _connection.pop("dbname"),
        "OPTIONS": _connection,
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CELERY_BROKER_URL = os.environ["ANTAHKARANA_REDIS_URL"]
WEBHOOK_SECRET = os.environ["WEBHOOK_SECRET"]

ALLOWED_HOSTS = ["127.0.0.1", "localhost"]
INSTALLED_APPS = ["shop"]
ROOT_URLCONF = "shop.urls"
