from django.contrib.auth.decorators import login_not_required
from django.core.cache import cache
from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from redis import RedisError


@login_not_required
@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
        cache.get("healthz")
    except DatabaseError:
        return HttpResponse("PostgreSQL does not answer\n", "text/plain", status=503)
    except RedisError:
        return HttpResponse("Redis does not answer\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")
