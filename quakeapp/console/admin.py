from django.contrib import admin

from quakeapp.console.models import WarningCentre
from quakeapp.console.places_admin import LocalPlaceAdmin
from quakeapp.places.models import LocalPlace

admin.site.register(WarningCentre, list_display=["name", "url"])
admin.site.register(LocalPlace, LocalPlaceAdmin)
