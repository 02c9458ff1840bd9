from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from quakeapp.training.models import Schedule
from quakeapp.training.schedules import answers


@admin.register(Schedule)
class ScheduleAdmin(admin.ModelAdmin):
    list_display = ["model", "is_enabled", "new_answers", "promotes", "last_run"]
    explanation = (
        "Whenever enough new answers have arrived, the model is retrained with the usual settings and tested against "
        "the active one. Counting starts now."
    )

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return [(None, {"fields": self.get_fields(request, obj), "description": "" if obj else self.explanation})]

    def new_answers(self, schedule: Schedule) -> str:
        return f"{max(0, answers(schedule) - schedule.counted):,} of {schedule.threshold:,}"

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["model", "new_answers", "last_run"] if obj else []

    def save_model(self, request: HttpRequest, schedule: Schedule, form: Any, change: bool) -> None:
        if change:
            # The scheduler may have moved the count on since the page was read.
            schedule.save(update_fields=form.changed_data)
        else:
            schedule.counted = answers(schedule)
            schedule.save()
