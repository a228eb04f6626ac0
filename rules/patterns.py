"""The phrases that rules look for, in lower case and without apostrophes. Edit them freely.

A match is taken as certain, so keep them precise, and leave what is doubtful to the examples.
"""

import re


def any_of(*alternatives: str) -> re.Pattern[str]:
    """Matches any alternative as whole words. Spaces are literal, and `~` skips up to four words."""
    either = "|".join(alternatives).replace(" ~ ", r" (?:\S+ ){0,4}")
    return re.compile(rf"(?<![a-z0-9])(?:{either})(?![a-z0-9])")


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Put right before anything is matched: shorthand, and these words when they are one slip away.
SHORTHAND = {"em": "them", "u": "you", "ur": "your", "sry": "sorry", "wher": "where", "whr": "where", "wen": "when"}
SHORTHAND |= {"gimme": "give me", "wanna": "want to", "ordr": "order", "oder": "order", "pkg": "package", "bak": "back"}
SHORTHAND |= {"ty": "thanks", "tmrw": "tomorrow", "wat": "what", "abt": "about", "acc": "actually", "thru": "through"}
RESPELT = words("refund cancel broken return damaged tracking package parcel exchange replacement cracked")
NOT_SLIPS = words("cancer broker broke damage damages trucking tracing tricking cranked creaked")

# Answers to our own question. A "yes" can pay: it counts only with no HEDGE in the message and, unless it is a
# FIRM_YES, with nothing but filler in its clause.
FIRM_YES = any_of("ye+s+|yeah+(?! right)|yep+|yup|go ahead|go for it|(?<!you )do it|please do|proceed")
YES = any_of(
    FIRM_YES.pattern,
    "y|ye|yh|yea+|ya|yah|yeh|yse|yas+|aye|sure|(?<!ll )confirm(?:ed)?|correct|absolutely|definitely|agreed?|obviously|deal",
    "go on|^go|do that|of course|i accept|ill take|get on with it|crack on|get it done|(?:lets|just) go",
    "(?:ok(?:ay)?|k+|fine|alright)(?= (?:\\w+ )?(?:open|send|refund|cancel|return|process|submit|go|do|start|whatever))",
    "(?:sounds|looks) (?:good|right|fine)|thats (?:right|fine|it|the one)|that works|s[ií]|ja|oui|sim|haan|はい|👍",
)
OK = any_of("ok(?:ay)?|k+|fine|alright|aight|all right|great|perfect|good|cool")
CONDITION = any_of(
    "only|if(?! possible| you (?:can|could|would|must|dont mind))|unless|provided|as long as|except|instead"
)
HEDGE = any_of(
    CONDITION.pattern,
    "but|actually|though|rather|no+|nah|nope|not|never|dont|wont",
    "didnt|havent|cant|would i|suppose i|might|minus|without|less",
    "wait|hold|before|after|first|later|tomorrow|next|maybe|think|mind|keep|stop|joking|kidding|half|part|partial",
    "credit|voucher|cash|paypal|different|other|another|new|plus|more|where|wheres|when|how|why",
)
NO = any_of(
    "no+|nope|nah|n|nein|non|いいえ|never ?mind|nvm|stop|abort|not (?:now|anymore|any more|today|needed)",
    "forget (?:about )?(?:it|that|the \\w+)|(?:leave|drop|skip|keep) (?:it|that|them)|scratch that",
    "(?:dont|do not)(?: (?:bother|worry|do|refund|cancel|return|go ahead|proceed))?|changed my mind",
    "cancel (?:that|(?:the|my|this) (?:refund|return|request))",
)
WITHDRAWS = any_of(
    "(?:ill|i will|id rather|going to|gonna|want to|decided to|might as well) (?:just )?keep (?:it|them)(?! all)",
    "(?:dont|do not|no need (?:for|to)|forget|skip|drop|scrap|cancel|no) (?:\\w+ ){0,2}?(?:refund|return|cancellation)",
    "(?:dont|do not) cancel|never ?mind|nvm|forget (?:about )?(?:it|that)|dont bother|i still want (?:it|them)",
    "i found (?:it|them)|it (?:just )?(?:turned up|works now)|its working now",
)
RETRACTION = re.compile(
    r"(?:[.,;!-]|actually|wait|no) +(?:dont(?: bother| do (?:it|that))?|do not|never ?mind|nvm|forget (?:it|that)"
    r"|scratch that|leave it|(?:ill|i will) keep (?:it|them))\W*$"
)
WAIT = any_of(
    "wait|hold (?:on|up)|hang on|not yet|(?:one|a|just a|give me a) (?:sec|second|moment|minute|min)",
    "let me (?:think|check|see|ask|look)|hm+|not sure|maybe|later|brb",
)
HOW_LONG = any_of(
    "how (?:long|soon|fast|quickly|many days) ~ (?:refunds?|money)|how (?:long|soon) ~ (?:it|that|this) take",
    "how long\\W*$|when ~ (?:money|refund|get it back|see it)|(?:where|how) (?:does|will|would|do) ~ (?:money|refunded)",
    "(?:go|going|goes|back) (?:to|on|onto) my (?:\\w+ )?card",
)
POLITE = words(
    """please pls plz thanks thank thx ty you u cheers kindly hi hello hey sorry oh ah well so then now just
    actually already asap ugh omg ffs lol um god gods sake for really very much mate man sir right hmm wow damn"""
)
YES_FILLER = words(
    """i id ill im it its that thats this them the a my me is be would will want like to do go ahead and all both
    order refund refunded money back give get send process open start can lets hurry up on with said told obviously
    finally one whole thing done away quickly amount full sounds works what need am ok okay fine great good perfect
    alright lovely brilliant awesome anyway uh whatever duh again already yet return over issue submit request through put extra duplicate second charge"""
)
NO_FILLER = words(
    """i id ill im ive it its that thats this them the a my is will want need to do go ahead order refund
    return all after anymore any more fine ok okay good wait about cancel anything thing person one whole"""
)

# Words that may surround a bare reference to an order, as in "and what about the other one?".
FRAGMENT_FILLER = words(
    """and also too what how about the my order orders number no nr id one ones it its is was that this with i
    mean meant ok okay yes yeah from of think a other another both all them as instead not or thats said told"""
)
# ...and those of a request that gives no reason.
REQUEST_FILLER = FRAGMENT_FILLER | words(
    """refund refunded return send money back want need id like would can could get give me to on but only though
    do have be in im whole everything full two three item items part process start make wanna gimme an hurry up"""
)
QUESTION = re.compile(
    r"\?|^(?:(?:and|but|also|so|wait|ok|btw|first|hmm|sorry|quick question)\W+)*(?:what|whats|how|when|where|wheres"
    r"|why|who|which|do (?:you|i|they)|does|(?:can|could|will|would|should) (?:i|you|it|the|they|this|that|my)|is|are)\b"
)
HYPOTHETICAL = any_of(
    "policy|policies|what (?:happens )?if|if (?:i|it|they|something|an item|my|the) (?!(?:can|could|has|is (?:on|still))\\b)",
    "once (?:it|they) (?:get|arrive|come)s?|in case|in general|usually|normally|thinking (?:of|about) buying",
)
NEGATED = re.compile(
    r"\b(?:no|not|dont|never|without|isnt|wasnt|arent|didnt|nothing|nothings|forget|instead of|rather than)"
    r"(?: (?:want|need|needed|asking|ask|looking|after|for|to|a|an|any|the|my|it|its|is|was|be|really|even|do"
    r"|actually|you|speak|talk|with|about))* $"
)

_PERSON = (
    "(?:(?:a|an|the|your|ur|some|one of your) )?(?:(?:real|live|actual|human|customer|service|care|support) )*"
    "(?:human(?: being)?|person|agent|someone|somebody|representative|rep|operator|manager|supervisor|executive|boss)"
)
HUMAN = any_of(
    "(?:^|(?:want|need|like) to |wanna |(?:can|could|may) i |let me |please )(?:please |just )?"
    f"(?:talk|speak|chat) (?:to|with) {_PERSON}",
    f"(?:(?:connect|transfer|pass|put) me (?:through |over )?(?:to|with)|get me|give me) {_PERSON}|(?:^|ok |just |please )(?:put me through|transfer me)|(?<!to )(?<!will )escalate (?:me|this|it)",
    f"(?:^|(?<=[.,!] ))(?:i (?:want|need) )?{_PERSON}(?: please| pls| now)?\\W*$",
    "(?:^|please |pls |can (?:you|someone) )(?:call|phone|ring) me(?: back| please| now| on| at|\\W*$)",
)
_GOODS = "(?:order|package|parcel|delivery|shipment|stuff)s?"
TRACKING = any_of(
    f"(?:wheres|where(?: the \\w+| tf)?(?: is| are)?|track|status of) my (?:\\w+ )?{_GOODS}",
    "what (?:did|have) i order(?:ed)?|(?:show|list) (?:me )?my orders",
    f"^(?:{_GOODS} status|track {_GOODS})\\W*$|(?:is|has|did|when is|whens) my (?:\\w+ )?{_GOODS} (?:\\w+ )?"
    "(?:coming|arriv\\w+|ship\\w*|here|on (?:its|the) way)",
)
REFUND = any_of(
    "(?:want|need|like) to cancel\\W*$|(?:i (?:want|need)|id like|i would like|give me|^want|^need) (?:a (?:\\w+ )?refund|my (?:\\w+ )?money back|refund)",
    f"(?:cancel|refund|return) my (?:\\w+ )?{_GOODS}|^(?:refund|return|money back)(?: me)?(?: please| pls| now)?\\W*$",
)
# Looser, for a message that is about one of the customer's own orders.
TRACKING_OF_IT = any_of(
    "wheres?|track(?:ing)?|status|eta|carrier|courier|late|delayed|overdue|on (?:its|the|their) way|any (?:news|update)",
    "check(?: on)?(?= (?:order )?#?\\d)|ups|usps|fedex|dhl|shipped|dispatched|in transit|dropped off|(?:delivery|arrival|due) date|no sign|taking so long",
    "(?:when|whens|has|have|is|are|did|was|will|going to|gonna|hasnt|not) ~ (?:ship(?:ping)?|sent|deliver(?:ed)?|left)",
    "(?:when|whens|what day|is|are|will|did|going to|gonna) ~ (?:arrive|arriving|come|coming|here|due|get it|get them)",
    "(?:when|what day|did|will) ~ (?:show up|turn up|land)",
)
# Enough by itself, straight after a tracking reply.
MORE_TRACKING = any_of(
    "ups|usps|fedex|dhl|carrier|courier|eta|tracking (?:number|no|link|code)|link|(?:the|a|that) (?:code|number)",
    "what (?:day|date)|whos (?:delivering|bringing|got)|^when\\W*$",
)
NOT_TRACKING = any_of(
    "buy|stock|made|manual|invoice|receipt|size|store|warranty|account|subscription|address|comes? (?:in|with)|price",
    "do i (?:send|post|return)|love|lovely|recommend|sell|colou?rs?|available|review|discount|sale|clean|wash|suit|fit",
)
PRODUCT_QUESTION = any_of(
    "(?:^|(?<=[.,!] ))(?:is|are|does|do|can|will|would|should|which|how|what(?! about| happened))"
)
REFUND_OF_IT = any_of(
    "refund(?:ed|s|ing)?|(?:money|cash) back|(?:want|give me|need) my (?:\\w+ )?(?:money|cash)|pay me|reimburse",
    "return(?:ing)?|cancel(?:ling|ing)?|exchange|(?:send|sending|take|going|goes) ~ back|(?:scrap|kill|bin|ditch|axe|call off)",
)
ANY_NEWS = any_of(
    "any (?:news|updates?|progress|word)|^(?:status|update|news)\\W*$|still waiting|(?:is it|been|was it) approved"
)

# Tried in this order.
REASONS = {
    "status": any_of(
        "(?:did|have) i (?:\\w+ )?(?:get|got|been) (?:my money|refunded|a refund|my refund|paid)|was i refunded",
        "(?:never|not|havent|didnt) (?:got|get|received?|seen) (?:the|my|any) (?:money|refund)",
        "(?:wheres|where is|status of|update on|news on|happen\\w+ (?:to|with)|check on) (?:my|the) (?:refund|return|money)",
        "(?:refund|return) status|(?:has|have|did|was|is) (?:my|the) (?:refund|return) ~ (?:been|gone?|approved|paid|done)",
    ),
    "double_charge": any_of(
        "(?:charged|billed|debited|paid|took) ~ (?:twice|two times|2 times|2x|double)",
        "(?:account|card|bank|statement|came out|taken|payment) ~ twice|twice (?:on|from) my (?:card|account|bank)",
        "(?:double|duplicate|two|2|extra|second)[ -](?:charged?s?|billed|payments?)",
    ),
    "exchange": any_of(
        "exchange|swap|replacement|replace|(?:send|get|want|have) (?:me )?(?:a new|another) one|a (?:bigger|smaller|larger)"
    ),
    "not_received": any_of(
        "never (?:came|arrived|got|received|showed|turned up|delivered)|nothing (?:came|arrived)|stolen",
        "(?:hasnt|havent|didnt|not) (?:arrived?|come|turn(?:ed)? up|show(?:n|ed)? up)(?! with)",
        "(?:havent|didnt|dont|not) (?:got|get(?! it\\W*$)|have|received?) (?:it|them|anything)|(?:says|marked|shows) ~ delivered",
    ),
    "damaged": any_of(
        "(?<!i )(?:broke|cracked|smashed|snapped|ripped|scratched|chipped|bent)|broken|breakage|damaged?|shattered",
        "defect(?:ive)?|faulty|leak(?:s|y|ing|ed)|torn|dent(?:ed)?|stain(?:ed)?|crushed|busted|wrecked|ruined|split",
        "crack|a dud|in (?:pieces|bits)|dead|doa|mou?ldy|flickers|flickering|blown|fell apart|a (?:hole|tear|rip)",
        "stopped working|(?:doesnt|does not|dont|do not|wont|not|isnt) (?:even )?(?:work(?:ing)?(?! for)|turn on|switch on)",
    ),
    "unwanted": any_of(
        "changed? (?:of |my )?mind|no longer (?:want|need)\\w*|(?:dont|do not) (?:want|need|like) (?:it|them|the(?! refund))",
        "(?:doesnt|dont|does not|do not) (?:fit|suit)|too (?:big|small|large|tight|loose)|unwanted|not (?:for me|my style)",
        "(?:hates?|regret) (?:it|them)|no (?:use|room|space) for|(?:ordered|bought) too many|(?:doesnt|dont) (?:match|go with) my|found ~ cheaper",
        "i (?:\\w+ )?(?:ordered|bought|picked|chose) the wrong|(?:ordered|bought) ~ by (?:mistake|accident)",
    ),
    "wrong_item": any_of(
        "wrong (?:item|product|thing)s?|(?:sent|got|received) ~ wrong|not what i ordered|not as described",
        "ordered ~ (?:got|received|you sent)(?: me)? an?(?! (?:\\w+ )?(?:e-?mail|text|message|call|notification|refund|note|code))",
    ),
    "missing_item": any_of(
        "(?:items?|parts?|pieces?) ~ missing|missing (?:from|an?|items?|parts?)|incomplete|short (?:an|one|by)",
        "(?:wasnt|not|werent|isnt|arent) in(?:side)? the (?:box|package|parcel)|(?:box|package|parcel) was empty",
        "(?:got|received|came|arrived) (?:\\S+ ){0,3}but ~ (?:missing|no(?= \\w+s\\W*$))",
    ),
    "cancel": any_of("cancel|(?:dont|do not) (?:ship|send)(?! me)|stop ~ order"),
}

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
    r"(?: \w+(?=[,.!?;]|$))?|\b\w+(?:s| is| are| was| were| can)? (?:fine|ok|okay|stays?)\b"
)
SELF_CORRECTION = any_of("no|sorry|oops|i meant?|make that|wait|actually|scratch that|my bad")
POSITIONS = {"first|1st|top": 0, "second|2nd": 1, "third|3rd": 2, "fourth|4th": 3, "fifth|5th": 4, "last|bottom": -1}
NEWEST = any_of("(?:last|latest|newest|recent) (?:one|order|purchase)|(?:latest|newest|most recent)\\W*$")
OLDEST = any_of("(?:oldest|earliest) (?:one|order)|my first order|oldest\\W*$")
CHEAPEST = any_of("the (?:cheap|cheaper|cheapest|small|smaller) one")
DEAREST = any_of("the (?:expensive|pricey|pricier|dear|big|bigger) one")
OWNED = re.compile(r"(?=((?:^|\b(?:my|the|that|those|these|ordered|bought) )\w+(?: \w+)?))")
ANOTHER = any_of("(?:another|other|different) (?:one|order|refund|package|parcel)|wrong order")
EVERY_ORDER = any_of("all (?:of )?(?:my orders|them)|both|my orders|what (?:did|have) i order(?:ed)?|^all\\W*$")
IT = any_of("it|its|that|this|them|they|those|the (?:order|package|parcel|carrier|courier)|tracking")

# Which of its items.
EVERYTHING = any_of(
    "(?<!not )(?:everything|all of it|both)|(?<!not the )(?:whole|entire|full) (?:order|thing|lot)|^all\\W*$"
)
SOME_ITEM = any_of("(?:an|one|some) (?:of the )?(?:items?|things?|products?)|part of")
AS_WELL = any_of("too|also|as well|add|plus|^and")
ONLY = any_of("only|just(?! (?:\\w+ed|do|give|refund|want|got|said|saw|get|send|noticed))")
CORRECTION = any_of(ONLY.pattern, EVERYTHING.pattern, "instead|of them|make (?:it|that)|^(?:yes|yeah|\\d\\d?|one|two)")
LEFT_OUT = any_of(
    "(?<=\\w )(?<!not )(?<!isnt )(?<!arent )(?<!no )(?:fine|ok|okay|good|great|perfect|intact|alright|survived|stays?)",
    "keep|keeping|except|(?:not|minus|leave out|remove|dont refund|dont return) (?:for )?(?:the|my)",
)
# Of a parcel that came short: what was in it, and what was not.
PRESENT = any_of(
    "only (?:had|got|received|contained|has|sent|came with|the)|(?<!not )(?<!never )(?:got|received|came|arrived|here|there)"
)
ABSENT = any_of("no|not|never|missing|without|wasnt|werent|isnt|arent|didnt|short|forgot|left out|wheres?")
COUNTS = {"a": 1, "one": 1, "single": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8}

OWN_CASE = any_of(
    f"it|them|this|me|\\d{{3,}}|wheres?|{HOW_LONG.pattern}|my (?:{_GOODS}|money|refund)|(?:get|have) a refund|you help"
)
NEXT_REQUEST = re.compile(
    r"\b(?:(?:and |oh and )?also|btw|by the way)\b(?= *,? *\w+ \w+)|\b(?:and|then|plus) "
    r"(?=(?:what|whats|how|do you|can i|can you|where|wheres|when|i want|i need|id like|let me|get me)\b)",
    re.IGNORECASE,
)
CONTACT = re.compile(r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,4}|\+?\d[\d ()-]{6,18}\d")
SMALL_TALK = {
    "thanks": any_of("thanks?|thank (?:you|u)|thx|ta|cheers|appreciated?"),
    "goodbye": any_of("bye|goodbye|see you|thats (?:all|it)|nothing (?:else|for now)"),
    "greeting": any_of(
        "hi+|hello+|hey+|hiya|good (?:morning|afternoon|evening)|help",
        "what (?:can|do) you (?:do|help (?:me )?with)|how are you|hows (?:it|your day) going|yo",
    ),
}
SMALL_TALK_FILLER = words(
    "there a lot the your help i me need can ok okay great perfect cool awesome no all is anyone it thats bye got that needed wanted"
)
# Two different ones mean another language, which the English model and replies should leave to the LLM.
FOREIGN = words(
    """el los las mi mis pedido donde dónde está esta quiero quisiera por favor que qué una un del hola puedo
    reembolso cuando cuándo llegó ist meine mein wo ich das und nicht bitte bestellung möchte der eine wann habe
    je est où ma mon commande le la les une pas bonjour veux il mio ordine dove vorrei meu onde quero não
    mijn waar het ik bestelling niet de para"""
)
