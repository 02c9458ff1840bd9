"""What a load balancer and Prometheus ask."""

from collections.abc import Iterator

from django.contrib.auth.decorators import login_not_required
from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from quakeapp.accounts.models import Scope, Token
from quakeapp.assessment.backlog import Backlog, last_delay
from quakeapp.assessment.degradation import degraded_because
from quakeapp.posts.models import Source
from quakeapp.registry.models import ModelVersion, Task
from quakeapp.runtime.health import healthz


@login_not_required
@never_cache
def readyz(request: HttpRequest) -> HttpResponse:
    health = healthz(request)
    if health.status_code == 200 and not all(map(ModelVersion.objects.active, (Task.DAMAGE, Task.INTENSITY))):
        return HttpResponse("A model is missing\n", "text/plain", status=503)
    return health


class Pipeline(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        now = timezone.now()
        lag = GaugeMetricFamily("quakeapp_source_lag_seconds", "Time since a source last heard.", labels=["source"])
        for name, end in Source.objects.values_list("name").annotate(end=Max("coverage__end")).exclude(end=None):
            lag.add_metric([name], (now - end).total_seconds())
        yield lag

        backlog = GaugeMetricFamily("quakeapp_backlog", "Work that is waiting.", labels=["kind"])
        for kind, count in vars(Backlog.measure()).items():
            backlog.add_metric([kind], count)
        yield backlog

        yield GaugeMetricFamily(
            "quakeapp_post_to_prediction_seconds", "From the latest live arrival to its prediction.", last_delay()
        )
        yield GaugeMetricFamily("quakeapp_degraded", "1 while the encoder is missing.", bool(degraded_because()))


@login_not_required
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    token = Token.objects.with_secret(request.headers.get("Authorization", "").removeprefix("Bearer "))
    if not (request.user.has_perm("posts.view_source") or (token and Scope.READ in token.scopes)):
        return HttpResponse("Send a token\n", "text/plain", status=401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest(Pipeline()), CONTENT_TYPE_LATEST)
