from celery import shared_task

from antahkarana import Unavailable
from shop.mind import mind
from shop.models import Refund


@shared_task(autoretry_for=[Unavailable], retry_backoff=True)
def pay_refund(trace_id: str) -> None:
    """It may run twice, or for a refund that was denied. The claim succeeds once, if at all."""
    arguments = mind.result(trace_id).action.arguments
    if not mind.claim(trace_id):
        return
    try:
        Refund.objects.create(trace_id=trace_id, **arguments)
    except Exception:
        mind.report(trace_id, "failure")
        raise
    mind.report(trace_id, "success")
