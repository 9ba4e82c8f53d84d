import random
from pathlib import Path

import pytest

from benchmarks.claims.scoring import DEVELOPMENT, figures, load
from benchmarks.claims.scoring import Result as Scored
from vita_pipeline.claims.checking import UNREADABLE

WORDINGS = Path(__file__).with_name("wordings.tsv")
WORST_FIRST = ("contradicted", "unchecked", "supported", "no-claim")


def each_alone(check, texts):
    """In one text, so that the record is read once. A heading ends what a pronoun may mean."""
    text, ends = "", []
    for each in texts:
        text += f"#  Part\n\n{each}\n\n"
        ends.append(len(text))
    checked = check(text)
    return [
        [c for c in checked if a <= c.start < b] for a, b in zip([0, *ends], ends, strict=False)
    ]


@pytest.mark.slow
@pytest.mark.parametrize("path", [DEVELOPMENT, WORDINGS], ids=lambda path: path.stem)
def test_the_targets_are_met_and_each_correction_is_true(check, path):
    sentences = load(path)
    checked = each_alone(check, [each.text for each in sentences])
    results = [
        Scored(sentence, min((each.verdict for each in own), key=WORST_FIRST.index), "")
        for sentence, own in zip(sentences, checked, strict=True)
    ]
    wrong = [each.sentence.text for each in results if not each.is_right]
    assert len(results) >= 300
    assert all(each.is_met for each in figures(results)), wrong

    corrections = sorted({each.correction for own in checked for each in own if each.correction})
    again = [own[1] for own in each_alone(check, corrections)]
    assert [each.text for each in again if each.verdict == "contradicted"] == []
    assert sum(each.verdict == "supported" for each in again) > 0.75 * len(again)


@pytest.mark.slow
def test_scrambled_sentences_get_a_verdict(check):
    chance, texts = random.Random(6), [each.text.split() for each in load(WORDINGS)]
    mixed = []
    for _ in range(300):
        one, other = chance.sample(texts, 2)
        words = one[: chance.randrange(len(one))] + other[chance.randrange(len(other)) :]
        mixed.append(" ".join(chance.sample(words, len(words)) if chance.random() < 0.3 else words))
    assert [each.text for each in check("\n\n".join(mixed)) if each.reason == UNREADABLE] == []
