"""The word lists that the English rules consult."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


NOT = words("not n't nt")
BE = words("am is are was were 'm 's 're m s re")
HAVE = words("have has had 've 'd ve")
DO = {"do": "VBP", "does": "VBZ", "did": "VBD"}
POSSIBILITY_MODALS = {"may": "cannot", "might": "cannot"}
# "Must not" forbids, which is more than to deny that one must.
NECESSITY_MODALS = words("must should shall sha ought")
CLIPPED_MODALS = {"ca": "can", "wo": "will", "sha": "shall"}

FILLERS = words("uh um uh-huh um-hum huh hum er erm")
COORDINATORS = words("and but or nor yet so &")
SUBORDINATORS = words(
    "while whilst as when whenever where because although though if unless since until after "
    "before whereas whether once"
)
ALSO_PREPOSITIONS = words("as after before since until")
CONDITIONS = words("if unless whenever")
CONCESSIONS = words("although though whereas despite")
SPEECH_VERBS = words(
    "say tell report add announce claim state warn note write explain argue declare insist "
    "confirm admit reply ask cry shout whisper think suggest show indicate observe recall "
    "continue remark mutter murmur answer conclude reveal agree believe suppose guess"
)

NEGATIVE_TO_POSITIVE = {
    "no": "some",
    "none": "some",
    "nobody": "somebody",
    "noone": "someone",
    "nothing": "something",
    "nowhere": "somewhere",
}
POSITIVE_TO_NEGATIVE = {
    "some": "no",
    "somebody": "nobody",
    "someone": "no one",
    "something": "nothing",
}
SOME_TO_ANY = {f"some{end}": f"any{end}" for end in ("", "body", "one", "thing", "where")}
ANY_TO_SOME = {any_word: some for some, any_word in SOME_TO_ANY.items()}
NEGATIVES = NOT | {*NEGATIVE_TO_POSITIVE, "never", "neither", "nor"}
NEAR_NEGATIVES = words("hardly barely scarcely")

# Subjects that take "not" in front: "Not all the guests left."
TAKES_NOT = words("all every everyone everybody everything many much")
# Subjects whose verb, negated, says the opposite and more: "Most birds do not swim."
MAJORITIES = words("most both majority")
# Subjects that can make a sentence and its verb's negation true together.
VAGUE_AMOUNTS = words(
    "several few fewer less numerous various multiple certain others lot lots plenty dozens "
    "hundreds thousands millions billions tons scores handful minority half percent % either "
    "neither any anyone anybody anything only even just almost nearly least approximately "
    "roughly countless enough"
)
AMOUNT_BOUNDS = words("about around over under up more little")
EXISTENTIALS = words("some many several few certain various numerous")

# Adverbs that keep their scope over "not", which therefore follows them.
LINKING_ADVERBS = words(
    "also now then however therefore thus instead nevertheless nonetheless meanwhile indeed "
    "again first consequently furthermore moreover likewise"
)
STANCE_ADVERBS = words(
    "probably certainly definitely surely clearly obviously apparently evidently reportedly "
    "allegedly supposedly presumably undoubtedly unfortunately fortunately sadly hopefully"
)
MOSTLY_ADVERBS = words("usually generally typically normally mostly always")
WEAK_ADVERBS = words(
    "maybe perhaps possibly sometimes occasionally often frequently potentially conceivably"
)
FOCUS_ADVERBS = words("only just even almost nearly merely somewhat")
OUTSCOPING_ADVERBS = LINKING_ADVERBS | STANCE_ADVERBS
FREQUENCIES = ("never", "sometimes", "occasionally", "rarely", "seldom")
# Idioms that need their negation: "cannot help", "cannot wait".
AFTER_CANNOT = words("stand help wait bear seem")
NOT_AFTER_NO = VAGUE_AMOUNTS | TAKES_NOT | {*SOME_TO_ANY, "little", "more"}
INDEFINITES = words("a an one another")
PLURAL_WORDS = words(
    "people police men women children they we you these those both i two three four five six "
    "seven eight nine ten"
)
COLOURS = words("black white red blue green yellow orange pink purple brown grey gray tan")

PLACE_PREPOSITIONS = words(
    "at on in near under inside outside behind beside atop by along among next above beneath "
    "underneath between against"
)
FACING = PLACE_PREPOSITIONS | words("opposite across below beyond north south east west")
# Participles that describe a caption's subject and seldom are its point.
DESCRIPTIVE_PARTICIPLES = words("wearing dressed clad covered colored haired filled sporting")
STATE_PARTICIPLES = DESCRIPTIVE_PARTICIPLES | words(
    "seated parked surrounded bundled wrapped perched lined stacked decorated sprawled"
)
# Words that are nouns too, but after a noun in a caption nearly always the verb.
ACTION_VERBS = words(
    "walk run jump stand sit ride play look smile sleep wait watch swim climb dance leap slide "
    "swing race pose work talk hold throw catch kick hit push pull drink cook paint read rest "
    "stare laugh wave point surf skate ski dive splash chase fly float cross lean lie lay kneel "
    "kiss hug fight cut drive march gather stroll hike jog balance reach stop fall roll pass "
    "practice perform speak sing eat take make use carry clean wash smoke check help show try "
    "move stretch bounce flip crouch gaze peer row paddle shop fish sail bark bite dig toss"
)
PERSONS = words(
    "man woman boy girl child kid lady guy person men women boys girls children kids people another"
)
ACTORS = PERSONS | words("male female dog dogs baby toddler worker workers player players")
GROUPS = words("group crowd couple pair bunch team family line band herd flock row")
PLACE_ADVERBS = words(
    "outside inside outdoors indoors nearby here there together alone below above"
)
FIXED_AFTER_NO = words(
    "but more less doubt matter wonder such different good near short except other use"
)

# The words that a title or a headline leaves in lower case.
MINOR_WORDS = words(
    "a an the and but or nor of to in on at by for from with as into onto over up off out about "
    "than via vs"
)
PRONOUNS = words("i me you he him she her it we us they them my your his its our their")
# LemmInflect's dictionary has nouns, verbs, adjectives and adverbs alone.
FUNCTION_WORDS = (
    MINOR_WORDS
    | PRONOUNS
    | SUBORDINATORS
    | NEGATIVES
    | TAKES_NOT
    | FACING
    | PLURAL_WORDS
    | FILLERS
    | {*SOME_TO_ANY, *ANY_TO_SOME}
    | words(
        "this that each another other either such what which who whom whose why how there here "
        "myself yourself himself herself itself ourselves themselves mine yours hers ours theirs "
        "through throughout during toward towards upon within without despite amid amongst per "
        "versus unlike except beside besides around down cannot shall ought would could should "
        "yes yeah oh okay s t d m ll re ve don doesn didn isn aren wasn weren hasn haven hadn "
        "couldn wouldn shouldn dont doesnt didnt isnt arent wasnt werent cant wont"
    )
)
AUXILIARIES = words("am is are was were be been have has had do does did can could would must")
# The words that the rules rewrite or refuse as logic, unless they stand in a title.
OPERATORS = (
    NEGATIVES - {"nt"}
    | TAKES_NOT
    | {*SOME_TO_ANY, *ANY_TO_SOME}
    | words("cannot each most few several only always sometimes")
)
