"""How customers refer to orders and to their items."""

import re

from rules.patterns import any_of

# Which order.
BEFORE_ORDER_ID = re.compile(
    r"(?:#|\b(?:order|orders|ord|refund|return|cancel|track|where|wheres|status|pedido|bestellung|commande|ordine)\b"
    r"|注文|订单)(?:\W|number|no|nr|id|is|番号|nummer|n[uú]mero)*$"
)
BEFORE_OTHER_NUMBER = re.compile(
    r"(?:[$€£¥+]|\d[-.]|\b\d{3}\)? |\b(?:zip|postcode|post code|zip code|pin|phone|tel|mobile|ext|suite|apt|flat"
    r"|unit|box|room|rs|ending(?: in)?)\b[ .:#]*(?:is )?)$"
)
AFTER_OTHER_NUMBER = re.compile(
    r"[-.:]\d|,\d\d\b| ?(?:[$€£%]|(?:dollars|euros|pounds|bucks|usd|eur|gbp|days|times)\b)"
    r"| (?:\w+ ){1,2}(?:st|street|rd|road|ave|avenue|lane|drive|blvd)\b"
)
RULED_OUT = re.compile(
    r"\b(?:not|instead of|forget|keep|keeping|leave|dont (?:cancel|refund|touch)) (?:the |my |order |#)*[^\s,.!?;]+"
    r"(?:(?: \w+){1,2}(?=[,.!?;]|$))?|\b\w+(?:s| is| are| was| were| can)? (?:fine|ok|okay|stays?)\b"
)
SELF_CORRECTION = any_of("no|sorry|oops|i meant?|make that|wait|actually|scratch that|my bad")
POSITIONS = {"first|1st|top": 0, "second|2nd": 1, "third|3rd": 2, "fourth|4th": 3, "fifth|5th": 4, "last|bottom": -1}
NEWEST = any_of("(?:last|latest|newest|recent) (?:one|order|purchase)|(?:latest|newest|most recent)\\W*$")
OLDEST = any_of("(?:oldest|earliest) (?:one|order)|my first order|oldest\\W*$")
CHEAPEST = any_of("the (?:cheap|cheaper|cheapest) one")
DEAREST = any_of("the (?:expensive|pricey|pricier|dear) one")
OWNED = re.compile(r"(?=((?:^|\b(?:my|the|that|those|these|ordered|bought) )\w+(?: \w+)?))")
ANOTHER = any_of("(?:another|other|different) (?:one|order|refund|package|parcel)|wrong order")
EVERY_ORDER = any_of(
    "all (?:of )?(?:my orders|them)|both|my (?:two |three |\\d )?orders|all my stuff",
    "what (?:did|have) i order(?:ed)?|^all\\W*$",
)
IT = any_of("it|its|that|this|them|they|those|the (?:order|package|parcel|carrier|courier)|tracking")

# Which of its items.
EVERYTHING = any_of(
    "(?<!not )(?:everythings?|all of (?:it|them)|it all(?! \\d))",
    "(?<!not the )(?:whole|entire|full) (?:order|thing|lot)|^all\\W*$",
)
_WHOLE = "order|package|parcel|box|delivery|stuff|thing|lot|item|one|refund|money|it|purchase|payment|charge|amount"
# "The jeans order" is all of that order; "the jeans from my order" is not.
NAMES_THE_ORDER = re.compile(
    r"(?<!from )(?<!off )(?<!of )(?<!in )(?<!on )\b(?:the|my|that) (?!whole|entire|full)(?:\w+ ){1,2}order\b"
    r"|\border with\b"
)
# Part of an order, where no name that we know says which.
SOME_ITEM = any_of(
    "(?:an|one|some) (?:of the )?(?:items?|things?|products?)|part of",
    f"(?:the|my|one|two|a|\\d) (?!(?:\\w+ )?(?:{_WHOLE})s?\\b)"
    "(?:[a-z]+ ){1,2}(?:(?:in|from) (?:order )?\\S+ )?(?:is|are|was|were|came|arrived|has|wont|doesnt)",
)
KEEPS = any_of("keep|keeping|forget")
OTHERS = any_of("others?|rest|else|everything|instead")
KEEPS_ONE = any_of("(?:keep|keeping|hold on ?to) (?:the|my|that|one(?= (?:of the )?\\w+s))")
SOME_OBJECT = any_of(
    KEEPS_ONE.pattern,
    "(?:return|returning|refund|cancel|send back|back for) (?:the|my|those|these|no|\\d\\d?) "
    f"(?!(?:\\w+ )?(?:{_WHOLE})s?\\b|\\S*\\d{{3}})\\w+",
    "for the other|other pair|the (?:bottle|pair|jar|tube|pack)",
)
WRONG_ONE = any_of("(?:is|are|was|were) the wrong (?:item|one|thing)s?|wrong (?:\\w+ ){1,2}sent")
LACKING = any_of("missing|never (?:came|arrived)|(?:was|were) no|only \\w+ (?:came|arrived)|ordered ~ (?:got|received)")
MENDED = any_of("works|working (?:now|again|fine)|found (?:it|them|the)|(?:fine|ok) (?:now|after all)")
LACKS_A_PART = any_of("(?:came|arrived) (?:without|with no)")
BOTH = any_of("(?<!not )both")
# A complaint whose subject is the order itself, as against "the zip in order 1002".
WHOLE_SUBJECT = any_of(
    "(?<! in )(?<! from )(?<! of )(?<! on )(?<! order )(?<! my )(?<! the )(?<!-)(?:(?:my|the|this|that) )?"
    "(?:order|package|parcel|box|delivery|stuff|\\S*\\d{3}\\S*|it|its|they|theyre|this|that|these)"
)
AS_WELL = any_of("too|also|as well|add|plus|^(?:oh )?and|you (?:missed|forgot|left out)")
ONLY = any_of("only|just(?! (?:\\w+ed|do|give|refund|want|got|said|saw|get|send|noticed))")
CORRECTION = any_of(
    ONLY.pattern,
    EVERYTHING.pattern,
    "both|instead|of them|make (?:it|that)|^(?:yes|yeah|one|two)|(?:^|its |said )\\d\\d?",
    "(?:\\d\\d?|one|two|three|four|five) (?:not|of|is|are|was|were)",
)
LEFT_OUT = any_of(
    "(?<=\\w )(?<!not )(?<!isnt )(?<!arent )(?<!no )(?:fine|ok|okay|good|great|perfect|lovely|nice|"
    "intact|alright|survived|stays?|grand|(?<=is )right|correct|fits(?! badly))",
    "keep|keeping|hold(?:ing)? on ?to|^not \\w+$|except",
    "(?:not|minus|dont refund|dont return|dont bother with|never ?mind) (?:for )?(?:the|my)",
    "(?:leave|drop|skip|remove|forget|scrap|scratch|exclude|ignore|lose)(?: out| off| about)? (?:the|my|those)",
    "(?:take|knock|cross) ~ (?:off|out)(?! (?:of )?(?:my|the) order)",
    "only (?:need|meant to \\w+)(?= the)(?!.* refund)|still (?:want|need)(?! (?:a|my|the) (?:refund|money)| to)",
    "(?<!not )(?<!dont )(?<!doesnt )(?<!id )(?<!would )loves?",
    "(?<!not )(?<!dont )(?<!doesnt )(?<!wont )(?:\\w+s|they|it|do|still) work|(?<!not )works",
    "(?:not|isnt|arent|wasnt|werent) (?:\\w+ )?(?:broken|damaged|cracked|faulty|the problem)|nothing(?:s| is)? wrong",
    "(?:never|didnt|not) (?:said|say|mean|ask|asked|mention)",
    "^no (?!the|its|i|my|wait)\\w+(?: \\w+)?$|^(?:\\w+ ){1,2}no$",
    "(?:dont|do not|no) (?:need|want) ~ (?:refund|refunded|money back)|no refund",
)
# Of a parcel that came short: what was in it, and what was not.
PRESENT = any_of(
    "only (?:had|got|received|contained|has|sent|came with|the)",
    "(?<!not )(?<!never )(?:got|received|came|arrived?|here|there)",
)
ABSENT = any_of(
    "no(?! (?:the|my|i|its|just|only)\\b)|not|never|none|without",
    "(?:was|were|is|are|did)nt|missing|short|forgot|left out|wheres?",
)
THE_REST = any_of(
    "except|apart from|(?:all|everything) but|the rest|else|other (?:items?|stuff|things?|than)|not the|without|minus",
    "(?:keep|keeping)(?!.* other)|refund \\S*\\d+",
)
LIKEWISE = re.compile(r"\b(?:too|as well)\W*$|^(?:oh )?(?:and|add|plus|also) (?:the|my|those|\d)")
ASIDE = re.compile(
    r" (?:even )?(?:with|for|in|on) (?:the|my|a|those)(?: new| old)? \w+(?: and (?!the|my)\w+(?= is| was))?"
)
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve"
COUNTS = {word: count for count, word in enumerate(_NUMBERS.split(), 1)} | {"a": 1, "single": 1, "couple": 2, "both": 2}
