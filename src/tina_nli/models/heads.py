"""Whether a model has an NLI head, and which label each of its logits gives."""

from collections.abc import Sequence
from typing import Any

from tina_nli.errors import TinaError
from tina_nli.logic.labels import THREE_WAY, is_scheme, label_named, label_order, standard
from tina_nli.names import list_or_map
from tina_nli.options import option


def has_head(config: Any) -> bool:
    return any(kind.endswith("ForSequenceClassification") for kind in config.architectures or ())


def check_has_head(config: Any, name: str) -> None:
    if not has_head(config):
        raise TinaError(f"{name} has no NLI head. Train one first: tina train --model {name}")


def labels_of(config: Any, name: str, order: Sequence[str] | None) -> tuple[str, ...]:
    """`order` names the logits of a model that does not name them itself."""
    own = [str(config.id2label[number]) for number in range(config.num_labels)]
    if len(own) not in (2, 3):
        kind = "one logit, as a scorer or ranker has" if len(own) == 1 else f"{len(own)} labels"
        raise TinaError(
            f"{name} has a head with {kind}, but NLI needs two or three labels. "
            f"Choose an NLI model, or train this one with {option('new_head', True)}."
        )
    given = label_order(list_or_map(order, "model_labels") or ()) if order else None
    named = tuple(standard([label_named(label) or label for label in own]))
    if is_scheme(named):
        if given and given != named:
            raise TinaError(
                f"{name} names its labels {','.join(named)}. Drop {option('model_labels')}."
            )
        return named
    if not given or len(given) != len(own):
        example = THREE_WAY if len(own) == 3 else ("entailment", "not_entailment")
        raise TinaError(
            f"{name} has the labels {', '.join(own)}, which do not say what each means. "
            f"Give their order, as in {option('model_labels', example)}."
        )
    return given


def name_labels(config: Any, labels: Sequence[str]) -> None:
    config.id2label = dict(enumerate(labels))
    config.label2id = {label: number for number, label in enumerate(labels)}
    # Under any other problem type, a pipeline would give scores that are no probabilities.
    if config.problem_type:
        config.problem_type = "single_label_classification"
