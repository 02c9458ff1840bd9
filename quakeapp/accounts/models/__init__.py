from quakeapp.accounts.models.audit import AuditEntry, audit
from quakeapp.accounts.models.tokens import Token

__all__ = ["AuditEntry", "Token", "audit"]
