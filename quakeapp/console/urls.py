from django.urls import path, re_path

from quakeapp.console import banner, basemap, monitoring, overview, quake, search

app_name = "console"
urlpatterns = [
    path("", overview.overview, name="map"),
    path("map/quakes/", overview.quakes, name="quakes"),
    re_path(r"^map/quakes\.(csv|geojson)$", overview.export, name="export"),
    path("map/home/", overview.set_home, name="set_home"),
    path("map/countries/", basemap.countries, name="countries"),
    path("map/towns/", basemap.towns, name="towns"),
    path("quakes/<path:code>/layers/", quake.layers, name="quake_layers"),
    path("quakes/<path:code>/", quake.page, name="quake"),
    path("posts/", search.search, name="search"),
    path("readyz", monitoring.readyz),
    path("metrics", monitoring.metrics),
    path("pulse/", banner.pulse, name="pulse"),
    path("banner/", banner.banner, name="banner"),
    path("banner/<int:pk>/acknowledge/", banner.acknowledge, name="acknowledge"),
]
