"""Makes a customer's text safe to keep, and finds what is new in a mail."""

import re
from itertools import product

_DIGIT_GROUPS = re.compile(r"(?<![\w#])\d{3,19}(?:[ .-]\d{1,6}(?!\d)){0,8}(?!\d)")
# How cards are printed, beside one unbroken run. Order and tracking numbers come in other shapes.
_CARD_SHAPES = ([4, 4, 4, 4], [4, 6, 5], [4, 6, 4], [4, 4, 4, 3], [4, 4, 4, 4, 3], *([n] for n in range(13, 20)))
_LONGEST_LINE = 200  # that can be a mail header
_LANGUAGES = ["en", "de", "fr", "es"]
# Below a sign-off, and still meant for us. It may take back a "yes".
_AFTERTHOUGHT = re.compile(
    r"(?im)^[^\w\n]*(?:p\.?s|but|wait|actually|only|just|except|no|oh|hold|hang|don.?t|do not)\b.*"
)
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def sanitise(text: str) -> str:
    """Masks card numbers, and drops the characters that a database or JSON cannot hold."""
    return _DIGIT_GROUPS.sub(_mask, _UNSTORABLE.sub("", text))


def new_text(text: str) -> str:
    """A mail without its quoted history and signature."""
    if "\n" not in text:
        return text.strip()
    # The parser's time grows with the square of a line's length, and of a run of blank lines.
    lines = [" ".join(line.split()) for line in text.splitlines()]
    starts = [line if len(line) < _LONGEST_LINE else f"{line[:_LONGEST_LINE]}…{n}" for n, line in enumerate(lines)]
    whole = dict(zip(starts, lines, strict=True))
    kept = (whole.get(line, line) for line in _latest_reply("\n".join(starts)).splitlines())
    return "\n".join(line for line in kept if not line.startswith(">")).strip() or text.strip()


def _latest_reply(mail: str) -> str:
    from mailparser_reply.parser import EmailMessage  # slow to import, and most messages are one line

    parsed = EmailMessage(text=re.sub(r"\n{3,}", "\n\n", mail), languages=_LANGUAGES, keep_hyphen_lists=True).read()
    if not parsed.replies:
        return ""
    reply = parsed.replies[0]
    return "\n".join([reply.body, *_AFTERTHOUGHT.findall(reply.signatures)])


def _mask(match: re.Match[str]) -> str:
    """Looks at every run of groups, as an order number or a security code may stand right beside the card's."""
    groups = list(re.finditer(r"\d+", match[0]))
    for start, shape in product(range(len(groups)), _CARD_SHAPES):
        window = groups[start : start + len(shape)]
        if [len(group[0]) for group in window] == shape and _is_card(number := "".join(g[0] for g in window)):
            after = sanitise(match[0][window[-1].end() :])
            return f"{match[0][: window[0].start()]}[card ending {number[-4:]}]{after}"
    return match[0]


def _is_card(number: str) -> bool:
    digits = [int(digit) for digit in number]
    luhn = sum(digits[-1::-2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[-2::-2])
    return 2 <= digits[0] <= 6 and luhn % 10 == 0
