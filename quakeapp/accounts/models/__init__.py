from quakeapp.accounts.models.audit import AuditEntry, audit
from quakeapp.accounts.models.tokens import Scope, Token

__all__ = ["AuditEntry", "Scope", "Token", "audit"]
