"""What a customer asks for, and why."""

import re

from rules.patterns import any_of
from rules.patterns.answers import HOW_LONG

_PERSON = (
    "(?:(?:a|an|the|your|ur|some|one of your) )?(?:(?:real|live|actual|human|customer|service|care|support) )*"
    "(?:human(?: being)?|person|agent|someone|somebody|representative|rep|operator|manager|supervisor|executive|boss"
    "|employee|member of staff)"
)
SOMEONE = any_of(_PERSON)
HUMAN = any_of(
    f"put {_PERSON} on",
    "(?:want|need|like) to \\w+ (?:to|with|at) an? (?:actual|real|live) (?:employee|human|person)",
    "(?:^|i )(?:need|want) an? (?:real |live |actual )?(?:agent|human|person|rep|representative|manager)(?! who| that)",
    "(?:^|(?:want|need|like) to |wanna |(?:can|could|may) i |rather |let me |please )(?:please |just )?"
    f"(?:talk|speak|chat) (?:to|with) {_PERSON}",
    f"(?:(?:connect|transfer|pass|put) me (?:through |over )?(?:to|with)|get me|give me) {_PERSON}",
    "(?:^|ok |just |please )(?:put me through|transfer me)|(?<!to )(?<!will )escalate (?:me|this|it)",
    f"(?:^|(?<=[.,!] ))(?:i (?:want|need) )?{_PERSON}(?: please| pls| now)?\\W*$",
    "(?:^|please |pls |can (?:you|someone) )(?:call|phone|ring) me(?: back| please| now| on| at|\\W*$)",
)
# Enough in the middle of a conversation.
SOMEONE_TO_ACT = any_of(f"(?:can|could|have|get) {_PERSON} (?:please )?(?:chase|look|check|help|sort|contact|call)")
_GOODS = "(?:order|package|parcel|delivery|shipment|stuff)s?"
MY_ORDER = any_of(f"my {_GOODS} (?:came|arrived|is|was)")
TRACKING = any_of(
    f"(?:wheres|where(?: the \\w+| tf)?(?: is| are)?|track|status of) my (?:\\w+ )?{_GOODS}",
    "what (?:did|have) i order(?:ed)?|(?:show|list) (?:me )?my orders",
    f"^(?:{_GOODS} status|track {_GOODS})\\W*$|(?:is|has|did|when is|whens) my (?:\\w+ )?{_GOODS} (?:\\w+ )?"
    "(?:coming|arriv\\w+|ship\\w*|here|on (?:its|the) way)",
)
REFUND = any_of(
    "(?:want|need|like) to cancel\\W*$",
    "(?:i (?:want|need)|id like|i would like|give me|^want|^need) "
    "(?:a (?:\\w+ )?refund|my (?:\\w+ )?money back|refund)",
    f"(?:cancel|refund|return) my (?:\\w+ )?{_GOODS}|^(?:refund|return|money back)(?: me)?(?: please| pls| now)?\\W*$",
)
# Looser, for a message that is about one of the customer's own orders.
TRACKING_OF_IT = any_of(
    "any (?:further|closer|movement|progress|sign|word)|mov(?:ed|ing) (?:yet|at all)|en route|out for delivery",
    "wheres?|track(?:ing)?|status|eta|carrier|courier|late|delayed|overdue|on (?:its|the|their) way",
    "any (?:news|update)",
    "check(?: on)?(?= (?:order )?#?\\d)|ups|usps|fedex|dhl|shipped|dispatched|in transit|dropped off",
    "(?:delivery|arrival|due) date|no sign|taking so long",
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
RETURN_OF_IT = any_of("return(?:ing)?|(?:send|sending|take|go|going|goes|coming) ~ back(?! in(?:to)? stock)")
REFUND_OF_IT = any_of(
    RETURN_OF_IT.pattern,
    "refund(?:ed|s|ing)?|(?:money|cash) back|(?:want|give me|need) my (?:\\w+ )?(?:money|cash)|pay me|reimburse",
    "cancel(?:ling|ing)?|exchange|scrap|kill|bin|ditch|axe|call off",
)
RETURN_ADDRESS = any_of(
    "returns? address|(?:send|post|mail) (?:it|them) where|where (?:do|should) i (?:send|post|mail)"
)
ANY_NEWS = any_of(
    "any (?:news|updates?|progress|word)|^(?:status|update|news)\\W*$|still waiting|(?:is it|been|was it) approved",
    "(?:is it|has it been|was it) cancell?ed",
    "(?:it|that) (?:go|gone|went) through|(?:its|it|that) (?:been )?(?:sent|paid|processed|done)(?= or| yet|\\W*$)",
)

# Talk of a fault that is no claim of one: a what-if, a battered box around a sound item, the customer's own mishap.
NO_CLAIM = re.compile(
    r"\b(?:(?:what )?if (?!(?:i|you) (?:can|could))|in case )[^,.!?]{0,60}"
    r"|\b(?:box|packaging|wrapping|carton)(?: \w+){0,2} (?:damaged|torn|ripped|crushed|dented|broken)(?=,? but )"
    r"|\bthought (?:the|my|it) (?:(?! but )[^,.!?]){0,60}"
    r"|\bi (?:\w+ )?(?:dropped|broke) [^.!?]{0,40}"
)
# Tried in this order.
REASONS = {
    "status": any_of(
        "(?:did|have) i (?:\\w+ )?(?:get|got|been) (?:my money|refunded|a refund|my refund|paid)|was i refunded",
        "(?:never|not|havent|didnt) (?:got|get|received?|seen) (?:the|my|any) (?:money|refund)",
        "(?:wheres|where is|status of|update on|news on|happen\\w+ (?:to|with)|check on) "
        "(?:my|the) (?:refund|return|money)",
        "(?:refund|return) status",
        "(?:has|have|did|was|is) (?:my|the) (?:refund|return) ~ (?:been|gone?|approved|paid|done)",
    ),
    "double_charge": any_of(
        "(?:charged|billed|debited|paid|took) ~ (?:twice|two times|2 times|2x|double)",
        "(?:account|card|bank|statement|came out|taken|payment) ~ (?:twice|2x|x2|two times|2 times)",
        "twice (?:on|from) my (?:card|account|bank)",
        "(?:double|duplicate|two|2|extra|second)[ -](?:charged?s?|billed|payments?)",
    ),
    "exchange": any_of(
        "exchange|swap|replacements?|replace|(?:send|get|want|have) (?:me )?(?:a new|another) one",
        "(?:need|want|get|send|have|for)(?: me| it in| them in)? a (?:bigger|smaller|larger)",
        "send (?:me )?an? (?!refund)\\w+ instead",
    ),
    "not_received": any_of(
        "never (?:came|arrived|got|received|showed|turned up|delivered)|nothing (?:came|arrived)|stolen",
        "(?:hasnt|havent|didnt|not) (?:arrived?|come|turn(?:ed)? up|show(?:n|ed)? up)(?! with)",
        "(?:havent|didnt|dont|not) (?:got|get(?! it\\W*$)|have|received?) (?:it|them|anything)",
        "(?:says|marked|shows) ~ delivered",
    ),
    "damaged": any_of(
        "(?<!i )(?:broke|cracked|smashed|snapped|ripped|scratched|chipped|bent)|broken|breakage|damaged?|shattered",
        "defect(?:ive)?|faulty|leak(?:s|y|ing|e?d)|torn|dent(?:ed)?|stain(?:ed)?|crushed|bust(?:ed)?|wrecked|ruined|split",
        "crack|a dud|in (?:pieces|bits)|dead|doa|mou?ldy|flickers|flickering|blown|fell apart",
        "a (?:\\w+ )?(?:hole|tear|rip|chip)(?! off)|expired|out of date|past (?:its|their|the) (?:use|sell|best)",
        "stopped working|swollen|scuffed|laddered|corrupt(?:ed)?|rust(?:y|ed)|frayed|burst|jammed",
        "(?:coming|falling) apart|stale|corked|rancid|rotten|spoil(?:t|ed)|spil(?:t|led)",
        "(?:doesnt|does not|dont|do not|wont|not|isnt) (?:even )?(?:work(?:ing)?(?! for)|turn on|switch on)",
        "(?:doesnt|wont) (?:charge|hold a charge)(?! me| my| for| us| extra)",
    ),
    "unwanted": any_of(
        "changed? (?:of |my )?mind|no longer (?:want|need)\\w*",
        "(?:dont|do not|doesnt) (?:really |even )?(?:want|need|like) (?:it|them|those|these|the(?! (?:\\w+ )?refund))",
        "just dont (?:want|need|like)(?! an? | to )|(?:not|isnt|arent) (?:needed|wanted)|get rid of",
        "wrong \\w+[,.]? my (?:mistake|fault)",
        "(?:doesnt|dont|does not|do not) (?:fit|suit)",
        "too (?:big|small|large|tight|loose|short|baggy|narrow|wide)|(?:is|are) (?:just )?too long",
        "not keen|only needs?|only wanted (?:one|1)|only meant to|unwanted",
        "(?:not|isnt) (?:for me|my (?:style|colou?r|thing))",
        "(?:hates?|regret|gone off|im over|cant stand) (?:it|them)|no (?:use|room|space) for",
        "(?:ordered|bought) too many|unopened|unused|never (?:even )?(?:opened|used|worn)|nothing(?:s| is)? wrong",
        "(?:doesnt|dont) (?:match|go with) my|found ~ cheaper",
        "i (?:\\w+ )?(?:ordered|bought|picked|chose) the wrong|(?:ordered|bought) ~ by (?:mistake|accident)",
    ),
    "wrong_item": any_of(
        "wrong (?:item|product|thing)s?|(?:sent|got|received) ~ wrong|not what i ordered|not as described",
        "ordered ~ (?:got|received|you sent)(?: me)? an?"
        "(?! (?:\\w+ )?(?:e-?mail|text|message|call|notification|refund|note|code))",
    ),
    "missing_item": any_of(
        "(?:items?|parts?|pieces?|stuff|things?) ~ missing|missing (?:from|an?|items?|parts?)",
        "incomplete|short (?:an|one|by)",
        "(?:ordered|paid for) \\d\\d? ~ (?:got|received) (?:only |just )?\\d\\d?(?! \\w+ ago)",
        "(?:wasnt|not|werent|isnt|arent) in(?:side)? the (?:box|package|parcel)|(?:box|package|parcel) was empty",
        "(?:fine|lovely|ok|great|good|here),? but ~ missing|only (?:got|received) (?:\\d\\d?|one|two|three|four|five)",
        "only (?:\\d\\d?|two|three|four|five) (?!(?:packages|parcels|boxes|orders))(?:\\w+ )?(?:came|arrived|in the)",
        "(?:got|received|came|arrived) (?:\\S+ ){0,3}but ~ (?:missing|no(?= \\w+s\\W*$))",
    ),
    "cancel": any_of("cancel|(?:dont|do not) (?:ship|send)(?! me)|stop ~ order"),
}

WHEREABOUTS = any_of(f"wheres|where (?:is|are)|status|(?:my|the) (?:\\w+ )?{_GOODS}(?! and)|\\d{{4,}}")
OWN_CASE = any_of(
    f"it|them|this|me|\\d{{3,}}|wheres?|{HOW_LONG.pattern}|my (?:{_GOODS}|money|refund)|(?:get|have) a refund|you help"
)
