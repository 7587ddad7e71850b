from django.urls import path

from shop import views

urlpatterns = [
    path("customers/<int:customer>/messages", views.message),
    path("refunds", views.refunds),
    path("webhook", views.webhook),
]
