from django.urls import path

from annotation.views import labelling, review

app_name = "annotation"
urlpatterns = [
    path("", labelling.home, name="home"),
    path("<int:pk>/", labelling.label, name="label"),
    path("<int:pk>/answers/", labelling.answer, name="answer"),
    path("<int:pk>/unskip/", labelling.unskip, name="unskip"),
    path("<int:pk>/progress/", labelling.progress, name="progress"),
    path("<int:pk>/quality/", review.quality, name="quality"),
    path("<int:pk>/disputes/", review.disputes, name="disputes"),
    path("<int:pk>/posts/", review.items, name="items"),
    path("<int:pk>/posts/<int:item_pk>/", review.item, name="item"),
]
