from django.contrib import admin

from quakeapp.accounts.administration.lists import ReadOnlyAdmin
from quakeapp.accounts.models import AuditEntry


@admin.register(AuditEntry)
class AuditEntryAdmin(ReadOnlyAdmin):
    list_display = ["at", "actor", "action", "subject", "detail"]
    list_filter = ["at", "action"]
    search_fields = ["actor", "subject", "detail"]
