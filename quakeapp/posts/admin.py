from typing import Any

from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.db import transaction
from django.db.models import Count, Max, Min, Q, QuerySet
from django.db.models.lookups import Exact
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html

from quakeapp.accounts.administration.lists import ReadOnlyAdmin
from quakeapp.accounts.models import audit
from quakeapp.posts.erasure import erase
from quakeapp.posts.models import ADDRESS_START, INDEXED_CHARACTERS, Post, Source
from quakeapp.posts.store import keys_for

EXAMPLES = 10


class SourceFilter(admin.SimpleListFilter):
    title = parameter_name = "source"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(str(source.pk), source.name) for source in Source.objects.order_by("name")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Post]) -> QuerySet[Post]:
        chosen = self.value()
        return queryset.filter(sources__contains=[chosen]) if chosen in dict(self.lookup_choices) else queryset


@admin.register(Post)
class PostAdmin(ReadOnlyAdmin):
    list_display = ["excerpt", "author", "created_at", "scored_as"]
    list_filter = ["created_at", SourceFilter]
    sortable_by = ["created_at"]
    search_fields = ["author"]
    search_help_text = "An author, a post's id or its address, in full. To search by words, use the console."
    fields = [
        *["text", "author", "author_location", "created_at", "received_at", "network", "external_id", "permalink"],
        *["lang", "lat", "lon", "scored_as", "scored_by", "erased_at"],
    ]
    actions = ["erase_posts", "erase_authors"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Post]:
        return super().get_queryset(request).prefetch_related("score")

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        if term := search_term.strip():
            # Found first: asked for the newest matches, PostgreSQL would walk the whole table backwards.
            is_address = Q(Exact(ADDRESS_START, term[:INDEXED_CHARACTERS]), permalink=term)
            found = Post.objects.filter(Q(author=term) | Q(key__in=keys_for(term)) | is_address)
            queryset = queryset.filter(pk__any=list(found.values_list("pk", flat=True)))
        return queryset, False

    @admin.display(description="post")
    def excerpt(self, post: Post) -> str:
        return "(erased)" if post.erased_at else str(post)

    def scored_as(self, post: Post) -> str | None:
        return post.score.label.replace("_", " ") if hasattr(post, "score") else None

    def scored_by(self, post: Post) -> Any:
        return post.score.model if hasattr(post, "score") else None

    def has_erase_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("posts.delete_post")

    @admin.action(description="Erase the selected posts", permissions=["erase"])
    def erase_posts(self, request: HttpRequest, chosen: QuerySet[Post]) -> HttpResponse | None:
        return self.erase_if_confirmed(request, Post.objects.filter(pk__in=self.ticked(request, chosen)))

    @admin.action(description="Erase everything by their authors", permissions=["erase"])
    def erase_authors(self, request: HttpRequest, chosen: QuerySet[Post]) -> HttpResponse | None:
        ticked = self.ticked(request, chosen)
        theirs = Q(pk__in=[post.pk for post in ticked])
        for post in ticked.exclude(author=""):
            # A name is one person only within a network, or else within the archive that it came in.
            scope = Q(network=post.network) if post.network else Q(network="", sources__overlap=post.sources)
            theirs |= Q(author=post.author) & scope
        return self.erase_if_confirmed(request, Post.objects.filter(theirs))

    def ticked(self, request: HttpRequest, chosen: QuerySet[Post]) -> QuerySet[Post]:
        """Only the rows in view, so that "select all" cannot erase the store."""
        ids: list[str] = request.POST.getlist(ACTION_CHECKBOX_NAME)
        return chosen.filter(pk__in=ids)

    def erase_if_confirmed(self, request: HttpRequest, posts: QuerySet[Post]) -> HttpResponse | None:
        posts = posts.filter(erased_at=None)
        if "confirmed" not in request.POST:
            context = {
                **self.admin_site.each_context(request),
                "title": "Erase posts on request",
                "count": posts.count(),
                "examples": posts[:EXAMPLES],
                "chosen": request.POST.getlist(ACTION_CHECKBOX_NAME),
            }
            return TemplateResponse(request, "admin/posts/post/erase.html", context)
        with transaction.atomic():
            count = erase(posts, timezone.now())
            # Not whose: the log must not keep what was to be forgotten.
            audit(request.user, "erased posts", f"{count} on request")
        self.message_user(request, f"Posts erased: {count:,}.")
        return None


@admin.register(Source)
class SourceAdmin(ReadOnlyAdmin):
    """Connectors and imports find their source by its name, so it is not edited here."""

    list_display = ["name", "listened_from", "listened_until", "gaps", "posts"]
    fields = ["name", "listened_from", "listened_until", "gaps", "posts"]
    search_fields = ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Source]:
        heard = {"start": Min("coverage__start"), "end": Max("coverage__end"), "intervals": Count("coverage")}
        return super().get_queryset(request).annotate(**heard)

    def listened_from(self, source: Any) -> Any:
        return source.start

    def listened_until(self, source: Any) -> Any:
        return source.end

    def gaps(self, source: Any) -> int:
        return max(0, source.intervals - 1)

    def posts(self, source: Source) -> str:
        return format_html('<a href="{}?source={}">Its posts</a>', reverse("admin:posts_post_changelist"), source.pk)
