from quakeapp.training.admin import runs, schedules, versions  # noqa: F401
