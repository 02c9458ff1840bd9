"""Settings of the REST framework and its schema."""

DESCRIPTION = """
How hard an earthquake hit and where the damage is, from the catalogue and from what people post.

Send your token as `Authorization: Bearer TOKEN`. To try requests on this page, give it under **Authorize**.

- **Paging.** A list has a `next` address until its last page.
- **Copies.** `/changes/` keeps an exact copy of your own up to date, deletions included.
- **Caching.** Send an answer's `ETag` back as `If-None-Match`, and you get 304 if nothing has changed.
- **Errors.** Always `{"errors": [{"field", "code", "message"}]}`. An unknown parameter is refused.
- **Rate.** Over your token's limit you get 429, with `Retry-After` in seconds.
- **Times** are ISO 8601, in UTC unless they say otherwise.

Intensities are predictions and most reports are unverified. No reports does not mean no damage.
Tsunami is not assessed here.
"""

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "quakeapp.api.access.BearerAuthentication",
        "quakeapp.api.access.PasswordAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["quakeapp.api.access.HasScope"],
    "DEFAULT_THROTTLE_CLASSES": ["quakeapp.api.access.TokenRate"],
    "DEFAULT_PARSER_CLASSES": ["quakeapp.api.formats.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["quakeapp.api.formats.JSONRenderer"],
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "quakeapp.api.schema.Schema",
    "EXCEPTION_HANDLER": "quakeapp.api.errors.respond",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "quakeapp API",
    "DESCRIPTION": DESCRIPTION,
    "VERSION": "1",
    "AUTHENTICATION_WHITELIST": ["quakeapp.api.access.BearerAuthentication"],
    "COMPONENT_SPLIT_REQUEST": True,
    # Choices stay beside their fields, where a reader looks for them.
    "POSTPROCESSING_HOOKS": [],
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SORT_OPERATIONS": False,
    "SORT_OPERATION_PARAMETERS": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None, "defaultModelsExpandDepth": 0},
}
