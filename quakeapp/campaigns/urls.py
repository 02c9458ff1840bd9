from django.http import HttpResponse
from django.urls import path

app_name = "campaigns"
urlpatterns = [path("send/", lambda request: HttpResponse(status=501), name="send")]
