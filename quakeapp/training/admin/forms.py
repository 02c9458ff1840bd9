"""The retraining forms. A run's options hold only what bears on its method, so that equal requests are equal."""

from typing import Any

from django import forms
from django.db.models import Exists, OuterRef

from annotation.models import Campaign, Item
from modeling.errors import UserError
from quakeapp.training import archives

FEATURE_MODELS = ["Global", "LexicalExpansion", "Syntax", "MorphoSyntax"]
GROUPS = {
    "CNA": "CNA: English-speaking North America and Caribbean",
    "CSA": "CSA: Spanish-speaking America",
    "ROW": "ROW: the rest of the world",
}
USUAL_WINDOW = 5


def method_field(default: str, paper: str) -> forms.ChoiceField:
    choices = {"default": f"Recommended: {default}", "paper": f"The paper’s: {paper}"}
    return forms.ChoiceField(choices=choices.items(), initial="default", widget=forms.RadioSelect)


def day_field(label: str, help_text: str = "") -> forms.DateField:
    return forms.DateField(label=label, required=False, help_text=help_text, widget=forms.DateInput({"type": "date"}))


class RetrainForm(forms.Form):
    PAPER_ONLY: list[str]
    ADVANCED: list[str]

    def plain_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in self.ADVANCED]

    def advanced_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.ADVANCED]

    def options(self) -> dict[str, Any]:
        unused = [] if self.cleaned_data["method"] == "paper" else self.PAPER_ONLY
        return {name: value for name, value in self.cleaned_data.items() if name not in unused}


class DamageForm(RetrainForm):
    PAPER_ONLY = ["features", "lexicons"]
    ADVANCED = ["lexicons"]

    campaigns = forms.ModelMultipleChoiceField(
        Campaign.objects.filter(Exists(Item.objects.labelled().filter(campaign=OuterRef("pk")))).order_by("pk"),
        label="Learn from",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="With none ticked, from every campaign. The test always uses every campaign’s evaluation posts.",
    )
    method = method_field("builds on what was learnt from other disasters", "an SVM that knows only your labels")
    features = forms.ChoiceField(
        label="Feature model",
        choices=[(name, name) for name in FEATURE_MODELS],
        initial="Global",
        help_text="Each holds the features of the next. Global has them all.",
    )
    lexicons = forms.BooleanField(
        label="Rebuild the lexicons from the stored posts",
        required=False,
        initial=True,
        help_text="Takes up to two minutes more. Otherwise they are built from the labelled posts alone.",
    )

    def clean_campaigns(self) -> list[int]:
        return [campaign.pk for campaign in self.cleaned_data["campaigns"]]


class IntensityForm(RetrainForm):
    PAPER_ONLY = ["target", "group", "criterion", "minutes_per_magnitude", "keep_words"]
    ADVANCED = ["criterion", "minutes_per_magnitude", "keep_words"]

    method = method_field("seismic data updated by posts, for every region", "a regression on posts alone")
    target = forms.ChoiceField(
        choices=[("cdi", "CDI: what people report"), ("mmi", "MMI: what instruments measure")],
        initial="cdi",
        help_text="An MMI model covers all groups. It is kept for study, and is not shown on quake pages.",
    )
    group = forms.ChoiceField(choices=GROUPS.items(), initial="CNA")
    since = day_field("Learn from quakes since", "Leave both dates empty to use all that is stored.")
    until = day_field("Until")
    criterion = forms.ChoiceField(
        choices=[("bic", "BIC"), ("aic", "AIC")], initial="bic", help_text="AIC keeps more terms than BIC."
    )
    minutes_per_magnitude = forms.IntegerField(
        label="Window",
        min_value=1,
        max_value=USUAL_WINDOW,
        initial=USUAL_WINDOW,
        help_text="Minutes of posts for each unit of magnitude.",
    )
    keep_words = forms.BooleanField(
        label="Keep the proto-words in use", required=False, help_text="Otherwise they are rebuilt from these quakes."
    )

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("since") and data.get("until") and data["since"] > data["until"]:
            raise forms.ValidationError("The period ends before it starts.")
        if data.get("target") == "mmi":
            data["group"] = "ALL"
        return data | {name: str(data.get(name) or "") for name in ("since", "until")}


class UploadForm(forms.Form):
    file = forms.FileField(
        widget=forms.FileInput({"accept": ".zip"}),
        help_text=f"A zip file of up to {archives.LARGEST // archives.MB} MB.",
    )

    def clean_file(self) -> bytes:
        if self.cleaned_data["file"].size > archives.LARGEST:
            raise forms.ValidationError(f"The file is over the limit of {archives.LARGEST // archives.MB} MB.")
        content = self.cleaned_data["file"].read()
        try:
            archives.check(content)
        except UserError as error:
            raise forms.ValidationError(str(error)) from error
        return content
