from quakeapp.alerts.models.alerts import Alert, Delivery, Notice, Topic
from quakeapp.alerts.models.rules import Channel, Rule

__all__ = ["Alert", "Channel", "Delivery", "Notice", "Rule", "Topic"]
