from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.core.validators import RegexValidator

from quakeapp.connectors.models import Upload

MAX_UPLOAD = 2**31
ENCODINGS = ("utf-8", "utf-16", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1256", "cp932", "mac-roman")


def zones() -> list[tuple[str, str]]:
    return [("", "UTC"), *((name, name) for name in sorted(available_timezones()))]


class UploadForm(forms.ModelForm):
    """The options of the import commands, under the names that their messages use."""

    source = forms.CharField(required=False, max_length=100, help_text="For posts. By default, the file's name.")
    lang = forms.CharField(
        label="Language",
        required=False,
        validators=[RegexValidator("^[a-z]{2,3}$", "Give a language code such as es.")],
        help_text="For posts that state none: a code such as es.",
    )
    quake = forms.CharField(
        required=False, help_text="For DYFI cells: their quake's id, unless it begins the file's name."
    )
    timezone = forms.ChoiceField(required=False, choices=zones, help_text="Of times that state none.")
    dates = forms.ChoiceField(
        required=False,
        choices=[
            ("", "As the file shows"),
            ("day-first", "day-first: 03/04 is 3 April"),
            ("month-first", "month-first: 03/04 is 4 March"),
        ],
    )
    encoding = forms.ChoiceField(required=False, choices=[("", "Detected"), *((name, name) for name in ENCODINGS)])
    swap_coordinates = forms.BooleanField(
        required=False, help_text="Latitude and longitude are in each other's columns."
    )
    ignore_ids = forms.BooleanField(required=False, help_text="The ids are spoilt, as by a spreadsheet's rounding.")

    class Meta:
        model = Upload
        fields = ["kind", "file", "coverage"]
        help_texts = {
            "file": "CSV, TSV, xlsx, JSON, GeoJSON, QuakeML or a network's archive, gzipped or not. Up to 2 GB.",
            "coverage": "For posts: a table of start and end, the times observed. Without it, they are inferred.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial.update(self.instance.options)

    def clean_file(self) -> UploadedFile:
        file = self.cleaned_data["file"]
        if file.size > MAX_UPLOAD:
            raise forms.ValidationError("The file is over 2 GB: gzip it, or use `quakeapp import`.")
        self.instance.name = file.name
        return file

    def save(self, commit: bool = True) -> Upload:
        self.instance.options = {name: self.cleaned_data[name] for name in UploadForm.declared_fields}
        return super().save(commit)
