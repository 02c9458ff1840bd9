from django.conf import settings
from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.generic import RedirectView

from quakeapp.runtime.health import healthz

admin.site.site_header = admin.site.site_title = "quakeapp EXERCISE" if settings.EXERCISE else "quakeapp"
admin.site.index_title = "Administration"

urlpatterns = [
    path("", include("quakeapp.console.urls")),
    path("", include("quakeapp.accounts.urls")),
    path("healthz", healthz),
    path("incidents/", include("quakeapp.console.incidents.urls")),
    path("annotate/", include("annotation.urls")),
    path("campaigns/", include("quakeapp.campaigns.urls")),
    path("sources/", include("quakeapp.connectors.urls")),
    path("api/v1/", include("quakeapp.api.urls")),
    # One login page for everyone.
    path("admin/login/", login_not_required(RedirectView.as_view(pattern_name="login", query_string=True))),
    path("admin/", admin.site.urls),
]
