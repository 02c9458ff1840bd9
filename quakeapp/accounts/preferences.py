from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST
from django.views.i18n import set_language


@require_POST
def save(request: HttpRequest) -> HttpResponse:
    """Language and theme belong to the screen, not the account, so cookies keep them."""
    response = set_language(request)
    theme = request.POST.get("theme", "")
    response.set_cookie(
        "theme", theme if theme in ("light", "dark") else "", settings.LANGUAGE_COOKIE_AGE, samesite="Lax"
    )
    return response
