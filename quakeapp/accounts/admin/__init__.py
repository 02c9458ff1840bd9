from quakeapp.accounts.admin import audit, tokens, users  # noqa: F401
