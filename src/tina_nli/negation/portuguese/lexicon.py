"""The Portuguese words that the rules name."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


CLITICS = _words("me te se lhe lhes nos vos o a os as")
# What a negative word becomes when its negation goes, and the reverse.
TO_POSITIVE = {"ninguém": "alguém", "nada": "algo", "nenhum": "algum", "nenhuma": "alguma"}
TO_NEGATIVE = {positive: negative for negative, positive in TO_POSITIVE.items()}
NEGATIVE = _words("não nunca jamais nem tampouco nenhuns nenhumas").union(TO_POSITIVE)
NEVER = _words("nunca jamais")
# These need a negation, and have no plain counterpart without one.
NEEDS_NEGATION = _words("sequer senão qualquer quaisquer necessariamente")
UNIVERSAL = _words("todo toda todos todas tudo")
SOME = _words("alguns algumas vários várias diversos diversas certos certas uns umas")
# With these in the subject, "não" on the verb does not deny the sentence.
OTHER_QUANTIFIERS = SOME | _words(
    "muitos muitas muita poucos poucas pouca maioria parte metade cada ambos ambas qualquer "
    "outros outras inúmeros inúmeras dezenas centenas milhares milhões % cento menos ou"
)
FOCUS = _words("só apenas somente também quase inclusive sobretudo principalmente tampouco")
# A sentence with one of these and its negation can both be true.
WEAK_ADVERBS = _words(
    "talvez possivelmente eventualmente ocasionalmente raramente frequentemente vezes"
)
STRONG_ADVERBS = _words(
    "provavelmente certamente normalmente geralmente habitualmente aparentemente"
)
OBLIGATION = _words("deve devem devo devemos deverá deverão deveria deveriam devia deviam")
CONDITIONAL = _words("se caso")
REPORTING_STEMS = _words(
    "acrescent adiant admit afirm alert anunci apont argument assegur avanç coment complet conclu "
    "confess confirm conta conto declar defend destac diss diz escrev esclarec explic fris garant "
    "indic inform lembr lê-se not observ realç reconhec record refer "
    "relat ressalt revel salient sublinh"
)
