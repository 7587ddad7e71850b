from celery import shared_task
from django.db import DataError

from antahkarana import Unavailable
from shop.mind import mind
from shop.models import Refund


@shared_task(autoretry_for=[Unavailable], retry_backoff=True)
def pay_refund(trace_id: str) -> None:
    """It may run twice, or for a refund that was denied. The claim succeeds once, if at all."""
    arguments = mind.result(trace_id).action.arguments
    if mind.claim(trace_id):
        try:
            Refund.objects.create(trace_id=trace_id, **arguments)
        except DataError:
            mind.report(trace_id, "failure")
            raise
    if Refund.objects.filter(trace_id=trace_id).exists():  # also on a retry, after the claim
        mind.report(trace_id, "success")
