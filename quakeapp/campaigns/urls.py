from django.urls import path, re_path

from quakeapp.campaigns import views

app_name = "campaigns"
urlpatterns = [
    path("new/", views.create, name="create"),
    path("send/", views.send, name="send"),
    path("<int:pk>/add/", views.add, name="add"),
    path("<int:pk>/settings/", views.edit, name="edit"),
    re_path(r"^(?P<pk>[0-9]+)/corpus\.(?P<format>csv|jsonl)$", views.export, name="export"),
]
