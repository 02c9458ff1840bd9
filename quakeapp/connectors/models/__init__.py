from quakeapp.connectors.models.feeds import CellCheck, Feed, Health, Keyword, StatusCheck
from quakeapp.connectors.models.retention import Retention
from quakeapp.connectors.models.uploads import Upload

__all__ = ["CellCheck", "Feed", "Health", "Keyword", "Retention", "StatusCheck", "Upload"]
