from quakeapp.accounts.admin import audit, tokens  # noqa: F401
