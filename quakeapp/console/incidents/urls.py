from django.urls import path

from quakeapp.console.incidents import arranging, board, listing, reports, situations

app_name = "incidents"
urlpatterns = [
    path("", listing.incidents, name="list"),
    path("open/", arranging.open_incident, name="open"),
    path("<int:pk>/", board.board, name="board"),
    path("<int:pk>/shaking/", board.shaking, name="shaking"),
    path("<int:pk>/log/", board.log, name="log"),
    path("<int:pk>/note/", board.add_note, name="note"),
    path("<int:pk>/read/", board.mark_read, name="read"),
    path("<int:pk>/quakes/", arranging.quakes, name="quakes"),
    path("<int:pk>/split/", arranging.split, name="split"),
    path("<int:pk>/join/", arranging.join, name="join"),
    path("<int:pk>/situation/", situations.issue, name="issue"),
    path("<int:pk>/situation/<int:number>/", situations.situation, name="situation"),
    path("reports/<int:pk>/", reports.report, name="report"),
    path("reports/<int:pk>/review/", reports.review, name="review"),
]
