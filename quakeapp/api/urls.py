from django.urls import path, re_path

from quakeapp.api import alerts, cells, changes, classifier, corpus, incidents, quakes, reference, submissions

app_name = "api"
urlpatterns = [
    path("quakes/", quakes.QuakeList.as_view(), name="quakes"),
    # Some catalogues' ids hold slashes, so the quake's own address has to be tried last.
    path("quakes/<path:id>/assessments/", quakes.AssessmentList.as_view(), name="assessments"),
    path("quakes/<path:id>/features/", quakes.FeaturesDetail.as_view(), name="features"),
    path("quakes/<path:id>/reports/", quakes.QuakeReportList.as_view(), name="quake_reports"),
    path("quakes/<path:id>/cells/", cells.Cells.as_view(), name="cells"),
    path("quakes/<path:id>/posts/", quakes.PostList.as_view(), name="quake_posts"),
    path("quakes/<path:id>/", quakes.QuakeDetail.as_view(), name="quake"),
    path("incidents/", incidents.IncidentList.as_view(), name="incidents"),
    path("incidents/<int:id>/", incidents.IncidentDetail.as_view(), name="incident"),
    path("reports/", incidents.ReportList.as_view(), name="reports"),
    path("reports/<int:id>/", incidents.ReportDetail.as_view(), name="report"),
    path("detections/", incidents.DetectionList.as_view(), name="detections"),
    path("changes/", changes.Changes.as_view(), name="changes"),
    path("alerts/", alerts.AlertFeed.as_view(), name="alerts"),
    path("alerts/<uuid:id>/", alerts.AlertDetail.as_view(), name="alert"),
    path("models/", classifier.CardList.as_view(), name="models"),
    path("classify/", classifier.Classify.as_view(), name="classify"),
    path("posts/", submissions.Submit.as_view(), name="submit"),
    path("corpus/export/", corpus.Export.as_view(), name="export_corpus"),
    path("corpus/import/", corpus.Import.as_view(), name="import_corpus"),
    path("schema/", reference.OpenAPI.as_view(), name="schema"),
    path("docs/", reference.Docs.as_view(), name="docs"),
    # Only with the final slash: without it, Django redirects to the address that has one.
    re_path(r"^(?:[\s\S]*/)?$", reference.Nowhere.as_view(), name="nowhere"),
]
