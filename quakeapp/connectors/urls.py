from django.urls import path

from quakeapp.connectors import views

app_name = "connectors"
urlpatterns = [path("", views.status, name="status")]
