from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from annotation.models import Item, Label
from annotation.records import MAX_GUIDELINES_VERSION, MAX_NOTE, MAX_SECONDS

LEAVE_OUT = "leave_out"
LARGEST_ID = 2**63 - 1


class AnswerForm(forms.Form):
    item = forms.IntegerField(min_value=1, max_value=LARGEST_ID)
    action = forms.ChoiceField(choices=[(action, action) for action in (*Label.values, "skip", "flag", "undo")])
    note = forms.CharField(required=False, max_length=MAX_NOTE)
    seconds = forms.FloatField(required=False, min_value=0, max_value=MAX_SECONDS)
    guidelines_version = forms.IntegerField(min_value=1, max_value=MAX_GUIDELINES_VERSION)


class RulingForm(forms.Form):
    label = forms.ChoiceField(choices=[*Label.choices, (LEAVE_OUT, _("Leave out of the corpus"))])
    note = forms.CharField(label=_("Note"), required=False, max_length=MAX_NOTE)
    is_gold = forms.BooleanField(label=_("Use as a gold post, to measure every annotator"), required=False)
    # Whether the page showed a ruling, so that one made meanwhile is not replaced unseen.
    replaces = forms.BooleanField(required=False, widget=forms.HiddenInput)

    def clean_label(self) -> str:
        label: str = self.cleaned_data["label"]
        return "" if label == LEAVE_OUT else label


class ItemFilter(forms.Form):
    text = forms.CharField(label=_("Text contains"), required=False)
    state = forms.ChoiceField(label=_("State"), required=False, choices=[("", _("Any")), *Item.State.choices])
    label = forms.ChoiceField(label=_("Label"), required=False, choices=[("", _("Any")), *Label.choices])
    gold = forms.BooleanField(label=_("Gold only"), required=False)

    LOOKUPS = {"text": "text__icontains", "state": "state", "label": "label", "gold": "is_gold"}

    def apply(self, items: QuerySet[Item]) -> QuerySet[Item]:
        if not self.is_valid():
            return items.none()
        conditions: dict[str, Any] = {self.LOOKUPS[name]: value for name, value in self.cleaned_data.items() if value}
        if "label" in conditions:
            # Or this would give away the first votes.
            items = items.exclude(state__in=[Item.State.OPEN, Item.State.COPY])
        return items.filter(**conditions)
