from django.http import HttpRequest


def client_address(request: HttpRequest) -> str:
    """Behind one proxy, the address that it appended. Anything before that is the client's own claim."""
    return request.headers.get("X-Forwarded-For", request.META["REMOTE_ADDR"]).rpartition(",")[2].strip()
