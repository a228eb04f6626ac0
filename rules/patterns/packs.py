"""Products that hold several pieces, and talk of pieces as against whole packs."""

import re

from rules.patterns import any_of

_PACK = "pack|multipack|set|box|case|bag|bundle|tray|carton|lot"
_UNIT = "ml|cl|oz|fl|lbs?|kg|g|cm|mm|ft|gb|tb|mg|tog|cups?|qt|feet|foot"
_UNIT += "|inch|inches|litres?|liters?|days?|weeks?|months?|years?|hours?"

# In a product's name. Better too many than too few, as a match only makes the check stricter.
NAME = any_of(
    "packs?|multipack|twinpack|set|kit|bundle|duo|trio|dozen|bulk|assortment|collection|selection|hamper|gift box",
    # A number that is no measure, size, model or year: "Case of 24", "6 Rolls", "Tray/20", "(100)".
    f"(?<![.#-])(?<!\\d/)(?<!\\d x )(?<!size )(?<!uk )(?<!us )(?<!eu )(?<!no )(?<!no\\. )(?<!- )(?<!/ )(?!1\\b)"
    f'\\d{{1,3}}(?:,?000)?(?![.-]\\d|/\\d|[%"+]| x \\d+(?! ?[cmk]?[lg]\\b|\\d))(?! ?(?:{_UNIT}|in|[a-wyz])\\b)',
    "\\d+ ?(?:pk|pcs?|pieces?|count|ct|pairs?)|\\d\\d+s|(?:x|cs|pk|bx)\\d+",
    "\\d+ ?x ?[\\d.]+ ?[cmk]?[lg]|\\d+ ?x ?\\d+(?=\\))|\\d+/[a-z]{2,}",
)
PLURAL = re.compile(rf"\b({_PACK})e?s\b")  # of "12 boxes", a box is a piece
SOLD_BY = re.compile(r"\w+(?= of \d)|(?<=\d/)\w+|(?<=per )\w+")

# In a message.
MAY_BE_A_PIECE = ("bag", "bundle", "tray", "carton", "packet", "sleeve")  # unless the product is sold by it
ONE_PACK = re.compile(rf"\b(?:the|an?|that) (?:\w+ )?(?=(?:{_PACK}|pair) of)")
_PACKS = f"(?:of (?:the|my) )?(?:\\w+[ -]){{0,3}}(?:{_PACK})e?s|(?:whole )?(?:\\w+[ -])?(?:{_PACK})"
COUNT_OF_PIECES = re.compile(
    r"(?<![\w$£€.#/-])(?<!the )(?<!of )(?<!size )(?<!order )(?<!into )(?<!that )(?<!this )"
    r"(\d{1,3}|one|two|three|four|five|six|seven|eight|nine|ten"
    r"|an?(?= (?:\w+ ){1,3}(?:is|was|has|came|of|broke|\w+ed)\b))"
    rf"(?![\w/%-]|\.\d)(?! (?:{_PACKS}|{_UNIT}|refund|return|\w+ refund)\b)"
)
PART = any_of(
    "couple|few|some|several|half(?<!in half)|third|quarter|partial|each|difference|not all|just the \\w+s from",
    f"(?:in|from|out of) (?:one|each|that|1) (?:of the )?(?:\\w+ )?(?:{_PACK})(?:e?s)?",
    f"(?:in|from|out of|of) the (?:\\w+ )?(?:case|carton|set|pack|packet)|not the (?:whole|entire) (?:{_PACK})",
    "instead of \\d+|shortfall",
)
WHOLE = any_of(f"both|all|whole|every|(?:{_PACK})(?:e?s)?")
