"""What fills the slots of a frame, for one sentence. Each is drawn once, when first asked for."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from random import Random
from typing import Any

from tina_nli.articles import article_for
from tina_nli.augmentation.kinds.lexicon import lexicon
from tina_nli.augmentation.kinds.phrases import (
    Predicate,
    Sentence,
    Thing,
    Things,
    Unfit,
    plural_of,
)
from tina_nli.augmentation.kinds.plain import Noun, Plain
from tina_nli.negation.english import lexicon as words
from tina_nli.negation.english.inflection import forms, noun_lemma

_PEOPLE = words.PERSONS - {"another"} | words.words("i you he she we they")
_OWNERS = ("the patient", "the patient", "the patient", "the client", "the resident", "the child")
_SPEAKERS = ("the customer", "the user", "the caller", "the writer", "the guest", "the sender")
_HEADINGS = (
    "exam findings history review assessment impression summary status general symptoms notes "
    "chest abdomen neck heart lungs head eyes back extremities ENT neuro"
)
_DEGREES = ("mild", "severe", "acute", "chronic", "recent", "significant", "focal", "new")
_MOST_DRAWS = 20
_ARTICLE = re.compile(r"\ban? $")


class Slots:
    def __init__(self, plain: Plain, random: Random, avoiding: str = "") -> None:
        self._plain, self._random, self._words = plain, random, lexicon()
        self._said = f"{plain.subject} {plain.verb} {plain.rest} {avoiding}"

    def __getitem__(self, name: str) -> Any:
        return getattr(self, name)

    def _one[Item](self, options: Sequence[Item]) -> Item:
        if not options:
            raise Unfit
        return self._random.choice(options)

    def _one_that[Item](self, options: Sequence[Item], fits: Callable[[Item], bool]) -> Item:
        drawn = (self._one(options) for _ in range(_MOST_DRAWS))
        return self._one(list(islice(filter(fits, drawn), 1)))

    # The subject.

    @cached_property
    def S(self) -> str:
        """Definite, so that premise and hypothesis speak of the same thing."""
        if self._plain.head_tag == "PRP" and self._plain.head not in _PEOPLE:
            raise Unfit
        if self._plain.subject.split()[0] in words.PLURAL_WORDS - _PEOPLE - {"these", "those"}:
            return f"the {self._plain.subject}"
        return re.sub(r"^(?:an?|one) ", "the ", self._plain.subject)

    @property
    def agent(self) -> str:
        """The subject, if it can choose to act."""
        plain = self._plain
        is_name = plain.head_tag == "NNP" and not plain.subject.lower().startswith("the ")
        if self._is_person or is_name or self._words.group_of(noun_lemma(plain.head)) == "animal":
            return self.S
        raise Unfit

    @property
    def named(self) -> str:
        """An agent that a relative clause can follow."""
        if self._plain.head_tag == "PRP":
            raise Unfit
        return self.agent

    @property
    def _is_person(self) -> bool:
        head = self._plain.head
        return head in _PEOPLE or self._words.group_of(noun_lemma(head)) == "person"

    @property
    def N(self) -> str:
        """The subject's noun alone, for a quantifier."""
        noun = {"people": "person"}.get(self._plain.head) or noun_lemma(self._plain.head)
        is_counted = noun in _PEOPLE or self._words.is_countable(noun)
        if self._plain.head_tag not in ("NN", "NNS") or not is_counted or noun in words.GROUPS:
            raise Unfit
        return noun

    @property
    def Ns(self) -> str:
        return plural_of(self.N)

    @cached_property
    def partner(self) -> str:
        return f"the {self._unrelated(self._words.by_group['person'], self._plain.head)}"

    @property
    def v(self) -> "_Agreeing":
        """`v[have]` is the present tense that agrees with the subject."""
        return _Agreeing(self._plain)

    # What is said of it.

    @cached_property
    def it(self) -> Predicate:
        plain = self._plain
        is_clipped = self._random.random() < 0.25
        return Predicate(plain.auxiliary, plain.verb, plain.tag, plain.rest, is_clipped)

    @cached_property
    def other(self) -> Predicate:
        """Something else that an agent does."""
        example, it = self._example("action"), self.it
        auxiliary, tag = (it.auxiliary, it.tag) if it.tag else ("did", "VB")
        return Predicate(auxiliary, example.verb, tag, example.rest, it.is_clipped)

    @cached_property
    def aside(self) -> Sentence:
        """A sentence that has nothing to do with this one."""
        example = self._example("event")
        auxiliary, tag = self._one([("did", "VB"), ("did", "VB"), ("will", "VB"), ("had", "VBN")])
        is_clipped = self._random.random() < 0.25
        return Sentence(
            example.subject, Predicate(auxiliary, example.verb, tag, example.rest, is_clipped)
        )

    @cached_property
    def another(self) -> Sentence:
        return Slots(self._plain, self._random, f"{self._said} {self.aside.yes}").aside

    def _example(self, kind: str) -> Any:
        said, examples = _stems(self._said), self._words.examples[kind]
        return self._one_that(examples, lambda each: said.isdisjoint(_stems(" ".join(each))))

    @property
    def narrow(self) -> Predicate:
        return self._contrast[0]

    @property
    def wide(self) -> Predicate:
        """What `narrow` entails, and is not entailed by."""
        return self._contrast[1]

    @cached_property
    def _contrast(self) -> tuple[Predicate, Predicate]:
        rest, details = self._plain.rest, self._plain.details
        swaps = [swap for noun in self._plain.nouns if noun.is_bare for swap in self._swaps(noun)]
        if swaps and (not details or self._random.random() < 0.7):
            narrow, wide = self._one(swaps)
        else:
            narrow, wide = rest, _replaced(rest, self._one(details), "")
        return self.it.with_rest(narrow), self.it.with_rest(wide)

    def _swaps(self, noun: Noun) -> list[tuple[str, str]]:
        """The predicate's rest with a narrower and a wider noun in that one's place."""
        rest, known = self._plain.rest, self._words
        word = noun_lemma(rest[slice(*noun.span)])
        if word not in known.nouns or noun.determiner not in ("", "a", "an", "the"):
            return []
        kin = [word, *known.nouns[word].wider]
        pairs = [(word, wide) for wide in kin[1:] if (wide, noun.tag) != ("person", "NNS")]
        pairs += [(self._one(known.narrower[wide]), wide) for wide in kin if wide in known.narrower]
        is_counted = noun.tag == "NNS" or noun.determiner in ("a", "an")
        fitting = [
            [plural_of(each) if noun.tag == "NNS" else each for each in pair]
            for pair in pairs
            if noun.determiner == "the" or {*map(known.is_countable, pair)} == {is_counted}
        ]
        return [(_replaced(rest, noun.span, a), _replaced(rest, noun.span, b)) for a, b in fitting]

    # Things that may be there or not.

    @cached_property
    def x(self) -> Thing:
        """One of the sentence's own."""
        rest, known = self._plain.rest, self._words
        things = [
            Thing(word, noun.determiner in ("a", "an") or self._is_one(word), noun.tag == "NNS")
            for noun in self._plain.nouns
            if (word := rest[slice(*noun.span)]) not in _PEOPLE
            and (group := known.group_of(noun_lemma(word))) != "person"
            and (noun.is_object or group not in ("", "place"))
        ]
        return self._one(things)

    def _is_one(self, word: str) -> bool:
        return noun_lemma(word) == word and self._words.is_countable(word)

    @property
    def y(self) -> Thing:
        return self._strangers[0]

    @property
    def z(self) -> Thing:
        return self._strangers[1]

    @cached_property
    def xs(self) -> Things:
        """A list that has `x`."""
        return Things([self.x, *self._strangers[: self._one([0, 0, 1, 2, 2, 3])]], self._random)

    @cached_property
    def ys(self) -> Things:
        """A list that has not."""
        return Things(self._strangers[: self._one([1, 1, 2, 3])], self._random)

    @cached_property
    def _strangers(self) -> list[Thing]:
        noun = noun_lemma(self.x.bare.split()[-1])
        group = self._words.by_group[self._group_beside(noun)]
        return [self._thing(self._unrelated(group, noun)) for _ in range(3)]

    def _group_beside(self, noun: str) -> str:
        return self._words.group_of(noun) or "thing"

    def _thing(self, noun: str) -> Thing:
        is_counted = self._words.is_countable(noun.split()[-1]) and not noun.endswith("s")
        if is_counted and self._random.random() < 0.4:
            return Thing(plural_of(noun), False, True)
        return Thing(noun, is_counted)

    def _unrelated(self, nouns: Sequence[str], to: str) -> str:
        """Never a class, which might hold the other."""
        known = self._words
        return self._one_that(
            nouns,
            lambda noun: (
                not (noun in known.narrower or noun in self._said or known.are_related(noun, to))
            ),
        )

    @cached_property
    def speaker(self) -> str:
        return self._one(_SPEAKERS)

    @cached_property
    def number(self) -> str:
        return self._one(["two", "three", "four", "five", "ten", "twelve", "20", "50", "100"])

    # Qualities.

    @cached_property
    def affix(self) -> "Quality":
        return self._quality(self._words.affixed)

    @cached_property
    def antonym(self) -> "Quality":
        return self._quality(self._words.opposites)

    def _quality(self, opposites: dict[str, list[str]]) -> "Quality":
        noun, word = self._one([each for each in self._plain.qualities if opposites.get(each[1])])
        pair = self._random.sample([word, self._one(opposites[word])], 2)
        be = self._plain.auxiliary if not noun else self._one(["is", "was"])
        stranger = self._one_that(list(self._words.affixed), lambda word: word not in pair)
        return Quality(f"the {noun}" if noun else self.S, be, pair[0], pair[1], stranger)


class NoteSlots(Slots):
    """A note on a person lists ailments, and one on anything else the sentence's own things."""

    @cached_property
    def owner(self) -> str:
        if self._is_person:
            return self._one(_OWNERS)
        return f"the {self.N}"

    @property
    def teller(self) -> str:
        """Nothing, but only for a person, who can report or deny."""
        if not self._is_person:
            raise Unfit
        return self._one(["", "", "", "patient ", "pt ", "she ", "he "])

    @cached_property
    def heading(self) -> str:
        heading = self._one(_HEADINGS.split()) if self._is_person else self.N
        return heading.upper() if self._random.random() < 0.4 else heading

    @cached_property
    def x(self) -> Thing:
        if not self._is_person:
            return super().x
        ailment = self._unrelated(self._words.by_group["ailment"], "ailment")
        is_graded = self._random.random() < 0.2
        return self._thing(f"{self._one(_DEGREES)} {ailment}" if is_graded else ailment)

    def _group_beside(self, noun: str) -> str:
        return "ailment" if self._is_person else super()._group_beside(noun)


class Quality:
    def __init__(self, subject: str, be: str, word: str, opposite: str, stranger: str) -> None:
        self.be, self.word, self.opposite = f"{subject} {be}", word, opposite
        self.stranger = stranger

    @property
    def complement(self) -> str:
        """The opposite, if one of the two must hold."""
        if (self.word, self.opposite) not in lexicon().complements:
            raise Unfit
        return self.opposite


class _Agreeing:
    def __init__(self, plain: Plain) -> None:
        self._is_first = plain.subject == "I"
        self._is_plural = plain.is_plural or plain.subject in ("I", "you")

    def __getitem__(self, verb: str) -> str:
        if verb == "be":
            return "am" if self._is_first else "are" if self._is_plural else "is"
        return verb if self._is_plural else forms(verb, "VBZ")[0]


def _replaced(text: str, span: tuple[int, int], new: str) -> str:
    before, after = text[: span[0]], new + text[span[1] :]
    return _ARTICLE.sub(lambda _: f"{article_for(after)} ", before) + after


@lru_cache(4096)
def _stems(text: str) -> frozenset[str]:
    said = (word for word in text.lower().split() if word not in words.FUNCTION_WORDS)
    return frozenset(word[:4] for word in said)
