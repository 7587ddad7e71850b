from django.db import models


class Refund(models.Model):
    trace_id = models.UUIDField(unique=True)
    order = models.IntegerField()
    amount = models.DecimalField(max_digits=9, decimal_places=2)
