"""Redis and Celery's transport."""
