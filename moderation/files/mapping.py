"""Which column holds a comment's text, id, author, time, thread and parent."""

import re
from collections.abc import Mapping, Sequence

from moderation.files.table import UnreadableFile

# As `plain_name` writes them. The first group that matches wins; two matches in it are ambiguous.
TEXT_NAMES = (
    {"textoriginal", "rawmessage"},
    {"text", "commenttext", "comment", "body", "commentbody", "commentcontent"},
    {"message", "content", "messagetext", "messagecontent", "commentmessage", "contents"},
    {"textdisplay", "simpletext", "fulltext", "selftext", "replytext", "tweet", "tweettext"},
    {"kommentar", "commentaire", "comentario", "comentário", "commento", "texte", "texto", "tekst"},
    {"comments"},
)
# Likeliest first.
FIELD_NAMES = {
    "id": "commentid cid messageid idcomment id",
    "author": (
        "authordisplayname authorusername authorname commentauthor author commenterusername "
        "commentername commenter ownerusername userusername username usernickname userdisplayname "
        "fromusername fromname profilename user from nickname sender sendername ownername "
        "displayname name authorid userid"
    ),
    "time": (
        "commentdategmt dategmt createdutc publishedat createdat createdtime commentdate "
        "commenttime commentcreatetimestamp timestamp datetime timeparsed created posted postedat "
        "published publisheddate publishedtime datecreated date time"
    ),
    "thread": (
        "threadid thread videoid linkid commentpostid postid submissionid storyid articleid "
        "mediaid conversationid post posturl videourl channelid channel"
    ),
    "parent": (
        "parentcommentid commentparent parentid parent inreplyto inreplytoid replyto replytoid "
        "referencemessageid"
    ),
}
FIELDS = ("text", *FIELD_NAMES)
_PUNCTUATION = re.compile(r"[\W_]")
# WordPress and Instagram put a value one level down.
_LAST_LEVEL = re.compile(r"\.(rendered|value)$")
_NUMBER_OR_NOTHING = re.compile(r"[\d\s.,]*")


class NeedsTextColumn(UnreadableFile):
    def __init__(self, cause: str, columns: Sequence[str]) -> None:
        super().__init__(f"{cause} The file's columns are: {', '.join(columns)}.")


def plain_name(name: str) -> str:
    return _PUNCTUATION.sub("", _LAST_LEVEL.sub("", name).casefold())


def text_columns(names: Sequence[str], wanted: str) -> list[str]:
    """The columns that could be the wanted one, or with none wanted, that could hold the text."""
    if wanted:
        return [wanted] if wanted in names else _named(names, {plain_name(wanted)})
    plain = [plain_name(name) for name in names]
    innermost = [plain_name(name.rpartition(".")[2]) for name in names]
    for spellings in (plain, innermost):
        for group in TEXT_NAMES:
            if found := [name for name, own in zip(names, spellings, strict=True) if own in group]:
                return found
    return []


def choose_text_column(
    columns: Sequence[str], sample: Sequence[Mapping[str, str]], wanted: str
) -> str:
    # A count or an empty column is no rival, whatever its name.
    worded = [
        name
        for name in columns
        if not all(_NUMBER_OR_NOTHING.fullmatch(cells.get(name, "")) for cells in sample)
    ]
    found = (not wanted and text_columns(worded, "")) or text_columns(columns, wanted)
    is_a_count = not wanted and sample and worded and found and plain_name(found[0]) == "comments"
    if is_a_count and found[0] not in worded:
        found = []
    if len(found) == 1:
        return found[0]
    if found:
        cause = f"The text column could be {' or '.join(found)}."
    elif wanted:
        cause = f"There is no column '{wanted}' to take the text from."
    else:
        cause = "No text column was found: none is named like 'text' or 'comment'."
    raise NeedsTextColumn(cause, columns)


def choose_other_columns(columns: Sequence[str], wanted: Mapping[str, str]) -> dict[str, str]:
    """A field that is wanted as "" has no column."""
    by_name = {plain_name(name): name for name in reversed(columns)}
    mapping = {}
    for field, names in FIELD_NAMES.items():
        if field not in wanted:
            found = [by_name[name] for name in names.split() if name in by_name]
        elif not wanted[field]:
            continue
        elif not (found := text_columns(columns, wanted[field])):
            cause = f"There is no column '{wanted[field]}' to take the {field} from."
            raise NeedsTextColumn(cause, columns)
        if found:
            mapping[field] = found[0]
    return mapping


def _named(names: Sequence[str], plain: set[str]) -> list[str]:
    return [name for name in names if plain_name(name) in plain - {""}]
