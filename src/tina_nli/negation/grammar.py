"""The TINA paper's grammar filter: a classifier trained on CoLA."""

from collections.abc import Sequence

from tqdm.auto import tqdm

from tina_nli.errors import TinaError
from tina_nli.options import option

THRESHOLD = 0.6
_BATCH_SIZE = 64


def acceptable(sentences: Sequence[str], model_name: str) -> list[bool]:
    """Whether the classifier finds each sentence acceptable with probability 0.6 or more."""
    import transformers

    from tina_nli import pretrained

    config = pretrained.load_config(model_name)
    names = config.id2label or {}
    if len(names) != 2:
        raise TinaError(
            f"Expected a CoLA classifier with 2 labels, but {model_name} has {len(names)}. "
            f"Pass another {option('grammar_model')}."
        )
    kind = transformers.AutoModelForSequenceClassification
    model = pretrained.load_weights(kind, model_name, config)
    tokenizer = pretrained.load_tokenizer(model_name)
    pretrained.check_vocabulary(tokenizer, model, model_name)
    classifier = transformers.pipeline("text-classification", model, tokenizer=tokenizer)
    # CoLA's own ids are 0 for unacceptable and 1 for acceptable.
    good = next((name for name in names.values() if name.lower() == "acceptable"), names[1])
    by_length = sorted(set(sentences), key=lambda text: (len(text), text))
    answers = classifier((text for text in by_length), batch_size=_BATCH_SIZE, truncation=True)
    progress = tqdm(answers, "Checking grammar", len(by_length), delay=1)
    verdicts = {
        text: answer["label"] == good and answer["score"] >= THRESHOLD
        for text, answer in zip(by_length, progress, strict=True)
    }
    return [verdicts[text] for text in sentences]
