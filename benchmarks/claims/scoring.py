"""Read labelled sentences, have each checked by itself, and count the verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.claims.record import TODAY, pinned
from vita_pipeline.claims.checking import check_prose
from vita_pipeline.claims.verdicts import Verdict
from vita_pipeline.home import Home

DEVELOPMENT = Path(__file__).with_name("sentences.tsv")

# `opinion` is advice, and `unknown` is about something that the record lacks.
_RIGHT: dict[str, tuple[Verdict, ...]] = {
    "true": ("supported",),
    "false": ("contradicted",),
    "opinion": ("no-claim", "unchecked", "supported"),
    "unknown": ("no-claim", "unchecked", "contradicted"),
}
_WORST_FIRST: tuple[Verdict, ...] = ("contradicted", "unchecked", "supported", "no-claim")


@dataclass(frozen=True, slots=True)
class Sentence:
    label: str
    kind: str
    text: str


@dataclass(frozen=True, slots=True)
class Result:
    sentence: Sentence
    verdict: Verdict
    reason: str

    @property
    def is_right(self) -> bool:
        return self.verdict in _RIGHT[self.sentence.label]


@dataclass(frozen=True, slots=True)
class Figure:
    """How many sentences of a label got a verdict, and the share that they must reach."""

    label: str
    verdict: Verdict
    count: int
    total: int

    @property
    def least_share(self) -> float | None:
        """None for a verdict that no such sentence may get."""
        return 0.9 if self.verdict in _RIGHT[self.label] else None

    @property
    def is_met(self) -> bool:
        least = self.least_share
        return self.count == 0 if least is None else self.count >= least * self.total


def load(path: Path = DEVELOPMENT) -> list[Sentence]:
    """A line is a label, a kind and a sentence, parted by tabs. `#` begins a comment line."""
    sentences = []
    for number, line in enumerate(path.read_text("utf-8-sig").splitlines(), 1):
        if not line.strip() or line.startswith("#"):
            continue
        cells = [cell.strip() for cell in line.split("\t")]
        if len(cells) != 3 or not all(cells) or cells[0].lower() not in _RIGHT:
            raise ValueError(
                f"{path}, line {number}: write a label ({', '.join(_RIGHT)}), a kind and a "
                "sentence, with a tab between them."
            )
        sentences.append(Sentence(cells[0].lower(), *cells[1:]))
    if not sentences:
        raise ValueError(f"{path} has no sentences.")
    return sentences


def score(home: Home, sentences: Sequence[Sentence]) -> list[Result]:
    """If the checker splits a sentence, its worst part counts."""
    results = []
    with pinned():
        for sentence in sentences:
            parts = check_prose(home, sentence.text, TODAY)
            verdict = min((p.verdict for p in parts), key=_WORST_FIRST.index, default="no-claim")
            reason = " ".join(part.reason for part in parts if part.reason)
            results.append(Result(sentence, verdict, reason))
    return results


def figures(results: Sequence[Result]) -> list[Figure]:
    def figure(label: str, verdict: Verdict) -> Figure:
        verdicts = [each.verdict for each in results if each.sentence.label == label]
        return Figure(label, verdict, verdicts.count(verdict), len(verdicts))

    return [
        figure("false", "supported"),
        figure("false", "contradicted"),
        figure("true", "supported"),
        figure("true", "contradicted"),
        figure("opinion", "contradicted"),
        figure("unknown", "supported"),
    ]
