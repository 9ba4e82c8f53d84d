"""Check each sentence of some prose against the record."""

import re
from dataclasses import replace
from datetime import date

from vita_pipeline.claims.correcting import as_sentence, correction
from vita_pipeline.claims.judging.cited import judge_citations, take_citations
from vita_pipeline.claims.judging.clauses import Judge
from vita_pipeline.claims.judging.decided import known_ids
from vita_pipeline.claims.judging.entries import judge_content
from vita_pipeline.claims.judging.evidence import Evidence
from vita_pipeline.claims.judging.reviewed import judge_reviewed
from vita_pipeline.claims.judging.truth import FALSE, OPEN, TRUE, Finding, unsettled
from vita_pipeline.claims.language.borrowing import Setting
from vita_pipeline.claims.language.clauses import Clause
from vita_pipeline.claims.language.persons import as_the_owner, names_someone_else
from vita_pipeline.claims.language.reading import Reader
from vita_pipeline.claims.language.tables import sentences_of_row
from vita_pipeline.claims.language.times import When
from vita_pipeline.claims.language.tokens import plain
from vita_pipeline.claims.manifest import Manifest, Read
from vita_pipeline.claims.record.names import load_names, load_session_names
from vita_pipeline.claims.record.opening import Record, open_record
from vita_pipeline.claims.sentences import LONGEST, Sentence, read_sentences
from vita_pipeline.claims.verdicts import Checked, Verdict
from vita_pipeline.home import Home, VitaError

UNREADABLE = "Its numbers or dates could not be worked with."
_VERDICTS: dict[object, Verdict] = {TRUE: "supported", OPEN: "unchecked", FALSE: "contradicted"}
_QUESTION = re.compile(r"\?[\"”’')\]*_]*$")
_TITLE = re.compile(r"[*_]*[A-Z][a-z]+(?: [a-z]+){0,2}:?[*_]*:?")
_OF_UPKEEP = re.compile(r"(?i)(?:the|last night.s) nightly cycle\b")
_REFERS_BACK = re.compile(r"(?:it|that|this|they|these|those)\b")


def check_prose(
    home: Home, text: str, today: date, manifest: Manifest | None = None
) -> list[Checked]:
    """One for each sentence, in order. What the checker looks up is added to `manifest`."""
    with open_record(home, today) as record:
        checker = _Checker(record, manifest)
        return [checker.check(text[each.start : each.end], each) for each in read_sentences(text)]


class _Checker:
    def __init__(self, record: Record, manifest: Manifest | None) -> None:
        self._record, self._manifest = record, manifest
        self._reader = Reader(load_names(record), load_session_names(record), record.today)
        self._evidence = Evidence(manifest, record.today)
        self._last: tuple[int, Clause] | None = None  # with its block
        self._scene: tuple[int, When] | None = None
        self._shared: set[tuple[str, ...]] = set()  # the headings under which others were named

    def check(self, text: str, sentence: Sentence) -> Checked:
        try:
            findings = self._findings(text, sentence)
        except VitaError as error:  # such as a mistake in one of the person's files
            findings = [unsettled(str(error))]
        except Exception:  # one odd sentence must not sink a text
            findings = [unsettled(UNREADABLE)]
        checked = Checked(text=text, verdict="no-claim", start=sentence.start, end=sentence.end)
        if not findings:
            return checked
        truth = min(each.truth for each in findings)
        if truth is OPEN and (read := self._evidence.stating(text)):
            truth, findings = TRUE, [Finding(TRUE, note=f"Read {read} says so.", reads=(read,))]
        telling = [each for each in findings if each.truth is truth]
        checked.verdict = _VERDICTS[truth]
        notes = dict.fromkeys(each.note for each in telling)
        checked.reason = " ".join(filter(None, [as_sentence(telling), *notes]))
        checked.reads = list(dict.fromkeys(read for each in findings for read in self._reads(each)))
        checked.correction = correction(telling) if truth is FALSE else None
        return checked

    def _findings(self, text: str, sentence: Sentence) -> list[Finding]:
        is_label = sentence.is_title and (text.startswith("|") or not re.search(r"\d", text))
        if is_label or sentence.is_code or _QUESTION.search(text):
            self._last = None if is_label else self._last
            return []
        if max(map(len, (text, sentence.lead, *sentence.headings, *sentence.columns))) > LONGEST:
            return [unsettled("It is too long to be read as one sentence.")]
        if _OF_UPKEEP.match(text):
            return [unsettled("It is about VITA's upkeep, which the record does not hold.")]
        ids = list(known_ids(self._record, text))
        rest, citations = take_citations(text)
        for each in ids:
            rest = re.sub(rf"\({each}\)|\b{each}\b", " ", rest)
        setting = self._reader.setting(*map(plain, (*sentence.headings, sentence.lead)))
        if sentence.columns:
            parts = sentences_of_row(self._reader, rest, sentence.columns)
            self._last = None
            findings = [
                found
                for part, is_sure in parts
                for found in self._judge(
                    part, setting if is_sure else replace(setting, is_unsettled=True), ids, None
                )
            ]
        else:
            findings = self._judge(self._in_plain(rest, sentence), setting, ids, sentence.block)
            if tally := judge_reviewed(self._record, rest, self._reader.tokens):
                findings = [tally]
        if _TITLE.fullmatch(text) and all(each.is_blank for each in findings):
            return []
        if not citations:
            return findings
        is_own = re.search(r"(?i)\byour?\b", rest) and any(not each.is_blank for each in findings)
        if not is_own:
            findings = [judge_content(rest, [each.work for each in citations if each.work])]
        return [*findings, judge_citations(rest, citations)]

    def _in_plain(self, text: str, sentence: Sentence) -> str:
        if names_someone_else(" ".join((*sentence.headings, sentence.lead, text))):
            self._shared.add(sentence.headings)
        text = self._reader.plain(text)
        is_alone = sentence.headings not in self._shared
        return as_the_owner(text, self._record.sex) if is_alone else text

    def _judge(
        self, text: str, setting: Setting, ids: list[str], block: int | None
    ) -> list[Finding]:
        last = None
        if self._last and block is not None:
            is_near = self._last[0] == block or (
                block - self._last[0] <= 2 and _REFERS_BACK.match(text)
            )
            last = self._last[1] if is_near else None
        if self._scene and self._scene[0] == block:
            setting = replace(setting, scene=self._scene[1])
        clauses = self._reader.clauses(text, setting, last)
        whens = (token.when for each in clauses for token in each.tokens if token.when)
        if block is not None and (when := next(whens, None)):
            is_past = (
                when.kind in ("day", "period", "around") and when.span.first < self._record.today
            )
            self._scene = (block, when) if is_past else None
        subjects = {each.main.subject for each in clauses if each.main.subject}
        if block is not None:
            own = [each for each in clauses if each.main.subject]
            lead = replace(own[0], is_unsure=own[0].is_unsure or len(subjects) > 1) if own else None
            self._last = (block, lead) if lead else None
        return list(Judge(self._record, self._evidence, setting, ids).findings(clauses))

    def _reads(self, finding: Finding) -> tuple[str, ...]:
        if self._manifest is None or not finding.subject:
            return finding.reads
        read = Read(
            name="record",
            arguments={"subject": finding.subject},
            by="checker",
            statements=list(filter(None, [as_sentence([finding])])),
            rows=finding.rows,
        )
        return (self._manifest.add(read).id,)
