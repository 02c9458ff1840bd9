"""Searching the posts."""

from datetime import UTC, datetime

from django import forms
from django.contrib.auth.decorators import permission_required
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from modeling.text.cleaning import words
from quakeapp.console.filters import FilterForm
from quakeapp.console.names import LABEL_NAMES, TAG_NAMES
from quakeapp.posts.models import Post, Score

PAGE = 50
TIME_INPUT = forms.DateTimeInput({"type": "datetime-local", "step": 1})


class PostFilterForm(FilterForm):
    q = forms.CharField(label=_("All of these words"), max_length=200, widget=forms.SearchInput)
    label = forms.ChoiceField(label=_("Class"), choices={"": _("Any"), **LABEL_NAMES})
    tag = forms.ChoiceField(label=_("Tag"), choices={"": _("Any"), **TAG_NAMES})
    start = forms.DateTimeField(label=_("From (UTC)"), widget=TIME_INPUT)
    end = forms.DateTimeField(label=_("To (UTC)"), widget=TIME_INPUT)
    geotag = forms.ChoiceField(label=_("Geotag"), choices={"": _("Any"), "yes": _("With"), "no": _("Without")})
    photo = forms.BooleanField(label=_("With a photo"))
    after = forms.ModelChoiceField(Post.objects.all(), widget=forms.HiddenInput)

    def clean_q(self) -> list[str]:
        wanted = words(self.cleaned_data["q"])
        if self.cleaned_data["q"] and not wanted:
            raise forms.ValidationError(_("Search for words: links, @names and symbols are not indexed."))
        return wanted

    def posts(self) -> QuerySet[Post]:
        wanted = self.cleaned_data
        conditions = [
            ~Q(text=""),
            Q(created_at__gte=wanted["start"] or datetime.min.replace(tzinfo=UTC)),
            Q(created_at__lte=wanted["end"] or datetime.max.replace(tzinfo=UTC)),
        ]
        if wanted["q"]:
            conditions.append(Q(description__words__contains=wanted["q"]))
        if wanted["label"]:
            conditions.append(Score.is_labelled(wanted["label"]))
        if wanted["tag"]:
            conditions.append(Q(score__tags__contains=[wanted["tag"]]))
        if wanted["geotag"]:
            conditions.append(Q(lat__isnull=wanted["geotag"] == "no"))
        if wanted["photo"]:
            conditions.append(~Q(media=[]))
        if last := wanted["after"]:
            conditions.append(Q(created_at__lte=last.created_at) & ~Q(created_at=last.created_at, pk__gte=last.pk))
        return Post.objects.filter(*conditions).select_related("score", "description").order_by("-created_at", "-pk")


@permission_required("posts.view_post", raise_exception=True)
def search(request: HttpRequest) -> HttpResponse:
    form = PostFilterForm(request.GET)
    posts = list(form.posts()[: PAGE + 1]) if form.is_valid() else []
    context = {"form": form, "posts": posts[:PAGE], "last": posts[PAGE - 1] if len(posts) > PAGE else None}
    return render(request, "console/search.html", context)
