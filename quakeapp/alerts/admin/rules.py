from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse

from quakeapp.accounts.models import audit
from quakeapp.alerts.admin.area import AreaField
from quakeapp.alerts.delivering import send_test
from quakeapp.alerts.models import Channel, Delivery, Rule
from quakeapp.alerts.models.rules import new_secret
from quakeapp.alerts.transports import Undelivered, transport


def try_channels(request: HttpRequest, channels: Any) -> None:
    for channel in channels:
        delivery = send_test(channel)
        level = messages.SUCCESS if delivery.state == Delivery.State.DELIVERED else messages.ERROR
        messages.add_message(request, level, f"Test of “{channel}”: {delivery.state}. {delivery.outcome}")


class TestableAdmin(admin.ModelAdmin):
    """Has a button that saves and then sends a test."""

    def channels_of(self, saved: Any) -> list[Channel]:
        raise NotImplementedError

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: str | None = None) -> HttpResponse:
        return self.tested(request, obj) or super().response_add(request, obj, post_url_continue)

    def response_change(self, request: HttpRequest, obj: Any) -> HttpResponse:
        return self.tested(request, obj) or super().response_change(request, obj)

    def tested(self, request: HttpRequest, saved: Any) -> HttpResponse | None:
        if "_test" not in request.POST:
            return None
        channels = self.channels_of(saved)
        messages.info(request, "Saved." if channels else "Saved. There is no enabled channel to test.")
        try_channels(request, channels)
        return HttpResponseRedirect(reverse(f"admin:alerts_{self.opts.model_name}_change", args=[saved.pk]))


class ChannelForm(forms.ModelForm):
    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.keys() >= {"kind", "address"}:
            try:
                transport(self.cleaned_data["kind"]).check(self.cleaned_data["address"])
            except Undelivered as error:
                self.add_error("address", str(error))


@admin.register(Channel)
class ChannelAdmin(TestableAdmin):
    form = ChannelForm
    change_form_template = "alerts/testable_form.html"
    list_display = ["name", "kind", "is_enabled", "last_outcome"]
    actions = ["test", "renew_secret"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Channel]:
        attempted = Delivery.objects.filter(channel=OuterRef("pk"), attempts__gt=0).order_by("-last_attempt_at")
        return super().get_queryset(request).annotate(outcome=Subquery(attempted.values("outcome")[:1]))

    def get_readonly_fields(self, request: HttpRequest, obj: Channel | None = None) -> list[str]:
        return ["secret"] if obj and obj.kind == Channel.Kind.WEBHOOK else []

    def channels_of(self, saved: Channel) -> list[Channel]:
        return [saved]

    def last_outcome(self, channel: Any) -> str | None:
        return channel.outcome

    @admin.action(description="Send a test to the selected channels", permissions=["change"])
    def test(self, request: HttpRequest, channels: QuerySet[Channel]) -> None:
        try_channels(request, channels)

    @admin.action(description="Replace the selected webhooks' signing secrets", permissions=["change"])
    def renew_secret(self, request: HttpRequest, channels: QuerySet[Channel]) -> None:
        for channel in channels.filter(kind=Channel.Kind.WEBHOOK):
            Channel.objects.filter(pk=channel.pk).update(secret=new_secret())
            audit(request.user, "replaced signing secret", channel)
            self.message_user(request, f"“{channel}” has a new secret. Give it to the receiver.")


class RuleForm(forms.ModelForm):
    class Meta:
        field_classes = {"area": AreaField}
        widgets = {"channels": forms.CheckboxSelectMultiple}

    def clean(self) -> None:
        super().clean()
        if not (self.cleaned_data.get("channels") or self.cleaned_data.get("in_feed")):
            self.add_error("channels", "Choose a channel or the CAP feed, or nobody will be told.")


@admin.register(Rule)
class RuleAdmin(TestableAdmin):
    form = RuleForm
    change_form_template = "alerts/rule_form.html"
    list_display = ["name", "is_enabled", "least_intensity", "least_p_strong", "damage", "trapped", "in_feed"]
    fieldsets = [
        (None, {"fields": ["name", "is_enabled"]}),
        ("Where", {"fields": ["area", "margin_km"]}),
        (
            "When any of these holds",
            {"fields": ["least_intensity", "least_p_strong", "damage", "least_reports", "trapped"]},
        ),
        ("Tell", {"fields": ["channels", "in_feed"]}),
    ]

    def channels_of(self, saved: Rule) -> list[Channel]:
        return list(saved.channels.filter(is_enabled=True))
