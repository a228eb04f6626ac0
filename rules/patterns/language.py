"""Spelling, filler and grammar that any rule may need."""

import re

from rules.patterns import any_of, words

# Put right before anything is matched: shorthand, and these words when they are one slip away.
SHORTHAND = {"em": "them", "u": "you", "ur": "your", "sry": "sorry", "wher": "where", "whr": "where", "wen": "when"}
SHORTHAND |= {"gimme": "give me", "wanna": "want to", "ordr": "order", "oder": "order", "pkg": "package", "bak": "back"}
SHORTHAND |= {"ty": "thanks", "tmrw": "tomorrow", "wat": "what", "abt": "about", "acc": "actually", "ppl": "people"}
SHORTHAND |= {"thru": "through", "b4": "before"}
RESPELT = words("refund cancel broken return damaged tracking package parcel exchange replacement cracked")
NOT_SLIPS = words(
    "cancer broker broke damage damages trucking tracing tricking cranked creaked cracker crackled clacked crocked"
)
POLITE = words(
    """please pls plz thanks thank thx ty you u cheers kindly hi hello hey sorry oh ah well so then now just
    actually already asap ugh omg ffs lol um god gods sake for really very much mate man sir right hmm wow damn
    por favor gracias bitte danke merci"""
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
    r"|why|who|which|do (?:you|i|they)|does|(?:can|could|will|would|should) (?:i|you|it|the|they|this|that|my)"
    r"|is|are)\b"
)
HYPOTHETICAL = any_of(
    "policy|policies|what (?:happens )?if",
    "if (?:i|it|they|something|an item|my|the) (?!(?:can|could|has|is (?:on|still))\\b)",
    "(?:would|do|will) i (?:have|need) to|would i|before i (?:order|buy)",
    "once (?:it|they) (?:get|arrive|come)s?|in case|in general|usually|normally|thinking (?:of|about) buying",
)
NEGATED = re.compile(
    r"\b(?:no|not|dont|never|without|isnt|wasnt|arent|didnt|nothing|nothings|forget|instead of|rather than)"
    r"(?: (?:want|need|needed|asking|ask|looking|after|for|to|a|an|any|the|my|it|its|is|was|be|really|even|do"
    r"|actually|you|speak|talk|with|about))* $"
)
NEXT_REQUEST = re.compile(
    r"\b(?:(?:and |oh and )?also|btw|by the way)\b(?= *,? *\w+ \w+)|\b(?:and|then|plus) "
    r"(?=(?:what|whats|how|do you|can i|can you|where|wheres|when"
    r"|i want|i need|id like|let me|get me|put me|tell me)\b)",
    re.IGNORECASE,
)
SWEARING = any_of(
    "bloody|damn|damned|fucking|freaking|effing|the (?:hell|fuck|heck)|tf|ffs|wtf|lol|or (?:nah|what|not)$"
)
CONTACT = re.compile(r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,4}|\+?\d[\d ()-]{6,18}\d")
PHONE = any_of("call|phone|ring|text|reach|contact|mobile|cell|tel|whatsapp|my number")
SMALL_TALK = {
    "thanks": any_of("thanks?|thank (?:you|u)|thx|ta|cheers|appreciated?"),
    "goodbye": any_of("bye|goodbye|see you|thats (?:all|it)|nothing (?:else|for now)"),
    "greeting": any_of(
        "hi+|hello+|hey+|hiya|good (?:morning|afternoon|evening)|happy (?:new year|holidays)|help",
        "what (?:can|do) you (?:do|help (?:me )?with)|how are you|hows (?:it|your day) going|yo",
    ),
}
SMALL_TALK_FILLER = words(
    """there a lot the your help i me need can ok okay great perfect cool awesome no all is anyone it thats bye got
    that needed wanted for helping helps helpful good nice lovely grand brilliant amazing sorted fair enough million
    mil bunch many"""
)
# Two or more, outnumbering those of ENGLISH, mean another language, which
# the English model and replies should leave to the LLM.
FOREIGN = words(
    """el los las mi mis pedido donde dónde está esta quiero quisiera por favor que qué una un del hola puedo
    reembolso cuando cuándo llegó ist meine mein wo ich das und nicht bitte bestellung möchte der eine wann habe
    je est où ma mon commande le la les une pas bonjour veux il mio ordine dove vorrei meu onde quero não
    mijn waar het ik bestelling niet de para"""
)
ENGLISH = words("the my is it to from where have has and not you this with arrived came order refund broken")
