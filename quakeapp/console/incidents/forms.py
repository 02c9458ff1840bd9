from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from quakeapp.incidents.models import Entry, Incident, Reason, State
from quakeapp.quakes.models import Quake

GONE = _("That has changed meanwhile. Reload the page and try again.")


class NoteForm(forms.Form):
    note = forms.CharField(max_length=Entry.LONGEST_NOTE, error_messages={"required": _("Write the note first.")})


class TakeForm(forms.Form):
    seen_owner = forms.CharField(required=False)


class StateForm(forms.Form):
    state = forms.ChoiceField(choices=State.choices)


class DismissForm(forms.Form):
    reason = forms.ChoiceField(choices=Reason.choices, error_messages={"required": _("Choose a reason.")})
    note = forms.CharField(max_length=Entry.LONGEST_NOTE, required=False)


class MoveForm(forms.Form):
    place = forms.CharField(max_length=200, error_messages={"required": _("Type a place, or click on the map.")})


class ReadForm(forms.Form):
    until = forms.DateTimeField()


class OpenForm(forms.Form):
    quake = forms.ModelChoiceField(Quake.objects.standing(), error_messages={"invalid_choice": GONE})


class JoinForm(forms.Form):
    other = forms.ModelChoiceField(Incident.objects.standing(), error_messages={"invalid_choice": GONE})


class SplitForm(forms.Form):
    quakes = forms.ModelMultipleChoiceField(
        Quake.objects.none(), required=False, error_messages={"invalid_choice": GONE}
    )

    def __init__(self, data: Any, incident: Incident) -> None:
        super().__init__(data)
        self.fields["quakes"].queryset = incident.quakes()  # type: ignore[attr-defined]
