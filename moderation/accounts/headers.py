from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

Handler = Callable[[HttpRequest], HttpResponse]
POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "frame-ancestors 'none'"
)


def content_security_policy(get_response: Handler) -> Handler:
    """Should a comment ever get into a page as markup, it could neither run nor call out."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        page = request.resolver_match and request.resolver_match.url_name
        # Single sign-on is a form that leads to another site, and Swagger UI has inline styles.
        forms = "" if page == "account_login" else "; form-action 'self'"
        styles = "; style-src 'self' 'unsafe-inline'" if page == "api-docs" else ""
        response["Content-Security-Policy"] = POLICY + forms + styles
        # So that a shared computer shows no comment after someone has signed out.
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return middleware
