"""Makes a customer's text safe to keep, and plain enough to match."""

import re
import unicodedata
from functools import cache
from typing import Any

_CARD_LIKE = re.compile(
    r"(?<![\w#-])(?:\d{13,19}|\d{4}([ .-])\d{4,6}\1\d{4,5}(?:\1\d{4})?(?:\1\d{3}(?!\d))?)(?!\d)"
)
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_OTHER_DIGIT = re.compile(r"(?![0-9])\d")
_WORD = re.compile(r"[^\W_]+")


def sanitise(text: str) -> str:
    """Masks card numbers, and drops the characters that a database or JSON cannot hold."""
    return _CARD_LIKE.sub(_mask, _UNSTORABLE.sub("", text))


def new_text(text: str) -> str:
    """A mail without its quoted history and signature."""
    if "\n" not in text:
        return text.strip()
    replies = _mail_parser().read(text).replies
    lines = (replies[0].body if replies else "").splitlines()
    return "\n".join(line for line in lines if not line.startswith(">")).strip() or text.strip()


def fold(text: str) -> str:
    """Lower case, single spaces, no apostrophes, and the digits of any script as 0 to 9."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("’", "")
        text = _OTHER_DIGIT.sub(lambda digit: str(int(digit[0])), text)
    return " ".join(text.casefold().replace("'", "").split())


def words_of(folded: str) -> list[str]:
    return _WORD.findall(folded)


def _mask(match: re.Match[str]) -> str:
    digits = [int(character) for character in match[0] if character.isdigit()]
    # A security code typed straight after the number looks like its last group.
    for card in (digits, digits[:16], digits[:15]):
        luhn = sum(card[-1::-2]) + sum(sum(divmod(2 * digit, 10)) for digit in card[-2::-2])
        if len(card) >= 13 and card[0] in range(2, 7) and luhn % 10 == 0:
            return f"[card ending {''.join(map(str, card[-4:]))}]"
        if not match[1]:
            break
    return match[0]


@cache
def _mail_parser() -> Any:
    from mailparser_reply import EmailReplyParser

    return EmailReplyParser(languages=["en", "de", "fr", "es"])
