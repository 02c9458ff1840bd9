from quakeapp.alerts.admin import deliveries, rules  # noqa: F401
