from collections.abc import Sequence

from django import template

from moderation.accounts.models import ADMINS, LEADS, REVIEWERS

register = template.Library()

# Each link's title, who sees it, and its pages. It leads to the first.
_SETTINGS = (
    ("Team", LEADS, ["team"]),
    ("Rules", LEADS, ["rules"]),
    ("People", ADMINS, ["people", "new-link"]),
    ("API tokens", ADMINS, ["tokens"]),
    ("Webhooks", ADMINS, ["webhooks", "webhook"]),
    ("Audit log", ADMINS, ["audit"]),
    ("Status", ADMINS, ["status"]),
)
_SETTINGS_PAGES = [page for *_, pages in _SETTINGS for page in pages]
_MAIN = (
    ("Review", REVIEWERS, ["review"]),
    ("Comments", REVIEWERS, ["comments", "comment", "erase"]),
    ("Uploads", LEADS, ["uploads", "upload", "delete-upload"]),
    ("Disputes", LEADS, ["disputes"]),
    ("Dashboard", LEADS, ["dashboard"]),
    ("Models", ADMINS, ["models", "run", "policy"]),
    ("Settings", LEADS, _SETTINGS_PAGES),
)


@register.simple_tag(takes_context=True)
def navigation(context: template.Context) -> dict[str, Sequence[tuple[str, str, bool]]]:
    role = getattr(context.get("user"), "role", None)
    match = getattr(context.get("request"), "resolver_match", None)
    page = match and match.url_name
    main, tabs = (
        [(title, pages[0], page in pages) for title, roles, pages in links if role in roles]
        for links in (_MAIN, _SETTINGS)
    )
    return {"main": main, "tabs": tabs if page in _SETTINGS_PAGES else []}
