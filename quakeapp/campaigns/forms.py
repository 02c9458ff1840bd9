from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Random
from django.utils.translation import gettext_lazy as _

from annotation.consensus import recount
from annotation.models import Campaign
from annotation.records import MAX_NAME
from quakeapp.campaigns import posts
from quakeapp.connectors.files import MB
from quakeapp.posts.models import Post
from quakeapp.quakes.models import Quake

MAX_UPLOAD = 200 * MB


class CampaignForm(forms.ModelForm):
    guidelines = forms.CharField(
        label=_("Guidelines"),
        widget=forms.Textarea({"rows": 14}),
        max_length=50_000,
        help_text=_(
            "In Markdown. Each change makes a new version, and each vote records the version it was cast under."
        ),
    )

    class Meta:
        model = Campaign
        fields = ["name", "members", "votes_per_item", "order", "evaluation_percent", "is_archived"]
        widgets = {"members": forms.CheckboxSelectMultiple}

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        # Posts cannot change sides once they may have been trained on.
        del self.fields["evaluation_percent" if self.instance.pk else "is_archived"]
        voters = User.objects.with_perm("annotation.vote", backend="django.contrib.auth.backends.ModelBackend")
        # Deactivated members stay listed, or saving would drop the last of them and open the campaign to everyone.
        members = self.instance.members.all() if self.instance.pk else []
        people = User.objects.filter(Q(pk__in=voters) | Q(pk__in=members)).order_by("username")
        self.fields["members"].queryset = people  # type: ignore[attr-defined]

    @transaction.atomic
    def save(self, commit: bool = True) -> Campaign:
        self.instance.ranked_by = None
        campaign: Campaign = super().save()
        campaign.revise_guidelines(self.cleaned_data["guidelines"])
        if "votes_per_item" in self.changed_data:
            recount(campaign)
        if "order" in self.changed_data:
            campaign.items.update(priority=Random(), guessed_by=None)
            campaign.seats.rewind()
        return campaign


class SourceForm(forms.Form):
    """Where a campaign's posts come from."""

    source = forms.ChoiceField(
        label=_("Posts from"),
        choices=[("quake", _("A quake")), ("search", _("A search")), ("file", _("A file"))],
        initial="quake",
        widget=forms.RadioSelect,
    )
    quake = forms.CharField(
        label=_("Quake"),
        required=False,
        help_text=_("Its catalogue id. Takes posts from its aftermath, 72 hours by default."),
        widget=forms.TextInput({"list": "quakes", "autocomplete": "off"}),
    )
    words = forms.CharField(label=_("With any of the words"), required=False, max_length=500)
    since = forms.DateField(label=_("From (UTC)"), required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label=_("To"), required=False, widget=forms.DateInput({"type": "date"}))
    limit = forms.IntegerField(
        label=_("At most"), initial=2000, required=False, min_value=1, max_value=10**6, help_text=_("Drawn at random.")
    )
    file = forms.FileField(
        label=_("File"),
        required=False,
        help_text=_(
            "CSV, JSON Lines or xlsx with a text column, and optionally id, event, label and gold. Also doccano and "
            "Label Studio exports, and the Cresci, CrisisLex, Ecuador and IDRISI corpora. Up to 200 MB."
        ),
    )
    event = forms.CharField(
        label=_("Disaster"),
        required=False,
        max_length=MAX_NAME,
        help_text=_("Shown above each post that does not name its own."),
    )

    def clean_quake(self) -> Quake | None:
        if self.cleaned_data.get("source") != "quake":
            return None
        if quake := Quake.objects.filter(aliases=self.cleaned_data["quake"]).first():
            return quake
        raise forms.ValidationError(_("Give the id of a stored quake, such as us7000abcd."))

    def clean_file(self) -> UploadedFile | None:
        file: UploadedFile | None = self.cleaned_data["file"]
        if self.cleaned_data.get("source") == "file" and not file:
            raise forms.ValidationError(_("Choose a file."))
        if file and file.size and file.size > MAX_UPLOAD:
            raise forms.ValidationError(_("The file is over 200 MB: compress it, or use “quakeapp import corpus”."))
        return file

    def clean(self) -> None:
        if not self.errors and self.cleaned_data["source"] != "file" and not self.posts().exclude(text="").exists():
            raise forms.ValidationError(_("No stored post with text matches."))

    def posts(self) -> QuerySet[Post]:
        given = self.cleaned_data
        words = [Q(text__icontains=word) for word in given["words"].replace(",", " ").split()]
        found = posts.after(given["quake"]) if given["quake"] else Post.objects.all()
        if not given["quake"]:
            days = {"created_at__date__gte": given["since"], "created_at__date__lte": given["until"]}
            found = found.filter(**{lookup: day for lookup, day in days.items() if day})
        return found.filter(Q(*words, _connector=Q.OR))

    def event_name(self) -> str:
        quake = self.cleaned_data["quake"]
        return posts.event_name(quake) if quake else str(self.cleaned_data["event"])


class SendForm(forms.Form):
    post = forms.ModelChoiceField(Post.objects.exclude(text=""))
    quake = forms.ModelChoiceField(Quake.objects.all(), required=False)
