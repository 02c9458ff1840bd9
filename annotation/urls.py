from django.http import HttpResponse
from django.urls import path

app_name = "annotation"
urlpatterns = [path("", lambda request: HttpResponse(status=501), name="home")]
