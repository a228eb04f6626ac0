"""Products that hold several pieces, and talk of pieces as against whole packs."""

import re

from rules.patterns import any_of

_PACK = "pack|packet|multipack|set|box|case|bag|bundle|tray|carton|tube|lot"
_UNIT = "ml|cl|oz|fl|lbs?|kg|g|cm|mm|ft|feet|foot|inch|inches|litres?|liters?|days?|weeks?|months?|years?|hours?"

# In a product's name. Better too many than too few, as a match only makes the check stricter.
# In turn: "Set of 4", "12-Pack", "24/Case", words alone, "6 Rolls", and "50s", "(x 8)" or "6 x 75cl".
NAME = any_of(
    f"(?:{_PACK}) (?:of )?\\d+(?:,\\d+)?(?! ?(?:{_UNIT})\\b)(?![.x])",
    f"\\d+[ -]?(?:{_PACK}|pk|pcs?|pieces?|count|ct|pairs?)",
    f"\\d+ ?(?:/|per )(?:{_PACK}|pk|pkg|bx|cs|ctn)",
    "dozen|bulk|multipack|(?:twin|triple|value|variety|family) ?pack|gift box",
    f"\\d+ (?!(?:{_UNIT})\\b)(?:[a-z]+ )?[a-z]+[^s ]s",
    "\\d\\d+s|x ?\\d+(?=\\)|$)(?<!\\d x \\d\\d)|\\d+ ?x ?[\\d.]+ ?[cmk]?[lg]",
)
PLURAL = re.compile(rf"\b({_PACK})e?s\b(?<!\bbags)(?<!\bsets)")

# In a message.
_PACKS = f"(?:of (?:the|my) )?(?:\\w+[ -]){{0,3}}(?:{_PACK})e?s|(?:of the |whole )?(?:\\w+[ -])?(?:{_PACK})"
COUNT_OF_PIECES = re.compile(
    r"(?<![\w$£€.#/-])(?<!the )(?<!of )(?<!size )(?<!order )(?<!into )(?<!that )(?<!this )"
    r"(\d{1,3}|one|two|three|four|five|six|seven|eight|nine|ten|an?(?= \w+ (?:is|was|has|came|arrived|broke)\b))"
    rf"(?![\w/%-]|\.\d)(?! (?:{_PACKS}|{_UNIT})\b)"
)
PART = any_of(
    "couple|few|some|several|half(?<!in half)|third|quarter|partial|each|difference|not all|just the \\w+s from",
    f"(?:in|from|out of) (?:one|each|that|1) (?:of the )?(?:\\w+ )?(?:{_PACK})(?:e?s)?",
    f"(?:in|from|out of|of) the (?:\\w+ )?(?:case|carton|set|pack|packet)|not the (?:whole|entire) (?:{_PACK})",
    "packets?",
)
WHOLE = any_of(f"both|all|whole|every|(?:{_PACK})(?:e?s)?")
