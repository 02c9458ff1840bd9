from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from quakeapp.accounts.administration.lists import ReadOnlyAdmin
from quakeapp.accounts.models import audit
from quakeapp.alerts.models import Alert, Delivery

PROGRESS = ("channel", "state", "outcome", "attempts", "last_attempt_at", "next_attempt_at")


class DeliveryInline(admin.TabularInline):
    model = Delivery
    fields = PROGRESS


@admin.register(Alert)
class AlertAdmin(ReadOnlyAdmin):
    list_display = ["created_at", "rule", "topic", "headline"]
    list_filter = ["rule", "topic"]
    list_select_related = ["rule"]
    fields = ["headline", "description", "created_at", "rule", "topic", "link", "uid", "thread", "cancelled_by"]
    inlines = [DeliveryInline]


@admin.register(Delivery)
class DeliveryAdmin(ReadOnlyAdmin):
    list_display = ["headline", "channel", "state", "outcome", "last_attempt_at"]
    list_select_related = ["alert", "channel"]
    fields = ["alert", *PROGRESS]
    list_filter = ["state", "channel"]
    actions = ["retry"]

    def headline(self, delivery: Delivery) -> str:
        """As text, which wraps: the admin keeps a related row's name on one line."""
        return delivery.alert.headline

    def has_retry_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("alerts.change_delivery")

    @admin.action(description="Try the selected deliveries again now", permissions=["retry"])
    def retry(self, request: HttpRequest, deliveries: QuerySet[Delivery]) -> None:
        undelivered = deliveries.exclude(state=Delivery.State.DELIVERED)
        count = undelivered.update(state=Delivery.State.PENDING, next_attempt_at=timezone.now())
        audit(request.user, "retried deliveries", count)
        self.message_user(request, f"{count} will be tried within seconds.")
