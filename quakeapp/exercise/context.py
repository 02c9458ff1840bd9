from django.conf import settings
from django.http import HttpRequest


def exercise(request: HttpRequest) -> dict[str, bool]:
    return {"is_exercise": settings.EXERCISE}
