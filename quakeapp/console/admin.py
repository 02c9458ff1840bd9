from django.contrib import admin

from quakeapp.console.models import WarningCentre

admin.site.register(WarningCentre, list_display=["name", "url"])
