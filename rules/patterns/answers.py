"""Answers to our own questions."""

import re

from rules.patterns import any_of, words

# Answers to our own question. A "yes" can pay: it counts only with no HEDGE in the message and, unless it is a
# FIRM_YES, with nothing but filler in its clause.
FIRM_YES = any_of("ye+s+|yeah+(?! right)|yep+|yup|go ahead|go for it|(?<!you )do it|please do|proceed")
YES = any_of(
    FIRM_YES.pattern,
    "y|ye|yh|yea+|ya|yah|yeh|yse|yas+|aye|sure|(?<!ll )confirm(?:ed)?|correct|absolutely|definitely|agreed?|obviously",
    "deal",
    "go on|^go|do that|of course|i accept|ill take|get on with it|crack on|get it done|(?:lets|just) go",
    "(?:ok(?:ay)?|k+|fine|alright)(?= (?:\\w+ )?(?:open|send|refund|cancel|return|process|submit|go|do|start))",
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
NO_THANKS = any_of("no thanks$|^(?:no|nah),? (?:its|thats) (?:ok|okay|fine|alright)")
WITHDRAWS = any_of(
    "(?:ill|i will|id rather|going to|gonna|want to|decided to|might as well) (?:just )?keep (?:it|them)(?! all)",
    "(?:dont|do not|no need (?:for|to)|forget|skip|drop|scrap|cancel|no) (?:\\w+ ){0,2}?(?:refund|return|cancellation)",
    "(?:dont|do not) cancel|never ?mind|nvm|forget (?:about )?(?:it|that)|dont bother|i still want (?:it|them)",
    "keeping (?:it|them)|i found (?:it|them)|it (?:just )?(?:turned up|works now)|its working now",
)
RETRACTION = re.compile(
    r"(?:[.,;!-]|actually|wait|no) +(?:dont(?: bother| do (?:it|that))?|do not|never ?mind|nvm|forget (?:it|that)"
    r"|scratch that|leave it|(?:ill|i will) keep (?:it|them))\W*$"
)
WAIT = any_of(
    "wait|hold (?:on|up)|hang on|not yet|(?:one|a|just a|give me a) (?:sec|second|moment|minute|min)",
    "(?:let me|ill|i need to) (?:think|check|see|ask|look)|hm+|not sure|maybe|later|brb",
)
HOW_LONG = any_of(
    "how (?:long|soon|fast) (?:til|till|until|before) (?:it|that|i)",
    "when ~ (?:hits?|lands?|shows?) ~ (?:bank|account|card)",
    "how (?:long|soon|fast|quickly|many days) ~ (?:refunds?|moneys?)|how (?:long|soon) ~ (?:it|that|this) take",
    "how long\\W*$",
    "when (?!(?:we|i|it|they|you) \\w+ed|it got)(?:\\S+ ){0,4}(?:money|refund|get it back|see (?:it|that))",
    "(?:where|how) (?:does|will|would|do) ~ (?:money|refunded)",
    "(?:go|going|goes|back) (?:to|on|onto) my (?:\\w+ )?card",
)
YES_FILLER = words(
    """i id ill im it its that thats this them the a my me is be would will want like to do go ahead and all both
    order refund refunded money back give get send process open start can lets hurry up on with said told obviously
    finally one whole thing done away quickly amount full sounds works what need am ok okay fine great good perfect
    alright lovely brilliant awesome anyway uh whatever duh again already yet return over issue
    submit request through put extra duplicate second charge"""
)
NO_FILLER = words(
    """i id ill im ive it its that thats this them the a my is will want need to do go ahead order refund
    return all after anymore any more fine ok okay good wait about cancel anything thing person one whole"""
)
