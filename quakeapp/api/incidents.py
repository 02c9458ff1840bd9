"""Incidents, their damage reports, and bursts of posts that may be the first news of one."""

from quakeapp.api import filters, resources
from quakeapp.api.base import Detail, FeatureList
from quakeapp.incidents.models import Incident


class IncidentList(FeatureList):
    """Sequences of nearby quakes, at least one of which may have done damage. Latest first."""

    summary = "List incidents"
    queryset = resources.incidents()
    serializer_class = resources.IncidentSerializer
    filterset_class = filters.IncidentFilter
    ordering = "-started_at"


class IncidentDetail(Detail):
    """The id of one that was joined to another gives that other."""

    summary = "Get an incident"
    queryset = resources.incidents()
    serializer_class = resources.IncidentSerializer

    def key(self, id: int) -> int:
        return Incident.objects.filter(pk=id).values_list("joined_to", flat=True).first() or id


class ReportList(FeatureList):
    """What a post and its copies say of damage, and what operators made of it. The geometry is null if unplaced."""

    summary = "List damage reports"
    queryset = resources.reports()
    serializer_class = resources.ReportSerializer
    filterset_class = filters.ReportFilter


class ReportDetail(Detail):
    """A report keeps its id when it is reviewed, placed or moved to another incident."""

    summary = "Get a damage report"
    queryset = resources.reports()
    serializer_class = resources.ReportSerializer


class DetectionList(FeatureList):
    """Bursts of eyewitness posts, latest first. One is unconfirmed until a catalogued quake explains it."""

    summary = "List detections"
    queryset = resources.detections()
    serializer_class = resources.DetectionSerializer
    filterset_class = filters.DetectionFilter
    ordering = "-detected_at"
