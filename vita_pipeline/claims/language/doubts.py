"""Shapes of a clause that are easily misread. Each leaves it unchecked, or uncontradicted."""

from collections.abc import Sequence

from vita_pipeline.claims.language.borrowing import family_of
from vita_pipeline.claims.language.clauses import Clause
from vita_pipeline.claims.language.moods import looks_back
from vita_pipeline.claims.language.places import Place
from vita_pipeline.claims.language.quantities import BOUNDS
from vita_pipeline.claims.language.segments import EXTREMES, FINITE, STATES, STATUSES
from vita_pipeline.claims.language.tokens import Token

_OF_LIFTING = ("press", "pull", "bar", "rep", "reps", "pulled", "pulling", "pressed", "pressing")
_CEASING = ("stop", "stops", "stopped", "quit", "ceased", "finished", "done")
_KINDS_OF_SESSION = (
    "easy", "hard", "long", "short", "tempo", "light", "heavy", "outdoor", "indoor", "treadmill",
    "morning", "evening",
)  # fmt: skip
_BOUNDING = ("since", "until", "before", "after")
_OF_THE_BODY = ("your", "my", "scale", "scales", "weigh-in")


def raise_doubts(clauses: Sequence[Clause]) -> None:
    """`clauses` are of one sentence, and have their subjects and times."""
    for clause in clauses:
        places = [Place(clause.tokens, at) for at in range(len(clause.tokens))]
        clause.unread += [at[0].text for at in places if _turns_the_claim(at, clause)]
        clause.is_unsure |= any(_is_unrealised(at, clause) for at in places)
        clause.is_unsure |= _is_two_edged(clause) or _is_a_setting(clause, clauses)
        clause.is_unsure |= _is_an_idea(clause) or any(_picks_some(at, clause) for at in places)
        clause.is_start_open |= _has_its_start_apart(clause, clauses)
        whens = (clause.main.when, clause.other.when, clause.during)
        clause.unread += ["later"] * any(each and each.kind == "later" for each in whens)
        is_undated = not (clause.main.when or clause.during)
        clause.is_unsure |= is_undated and any(each.has("then") for each in clauses)
        clause.is_unsure |= is_undated and _is_bounded_by_an_event(clause, clauses)
        clause.is_unsure |= clause.opener == "then" and clause.is_change and not clause.has("when")
        is_cut = _is_cut_short(clause) or _is_on_a_device(clause) or _has_crossed_times(clause)
        if is_cut or any(map(_governs, places)) or _may_be_a_load(clause, clauses):
            clause.is_unsure = clause.is_partial = True


def _turns_the_claim(at: Place, clause: Clause) -> bool:
    token = at[0]
    if token.has("nearly"):  # `almost in range` is not in range
        return not (clause.factor or at[1].has("when", "amount", "same", "steady"))
    if token.has("same") and not token.has("verb") and clause.other.is_empty and at[1].has("on"):
        return True  # `the same on Monday and Friday`
    is_graded = token.has("same", "more", "less", "better", "worse") and not token.has("verb")
    if is_graded or token.text in ("double", "triple"):
        return _is_a_thing(at[1])  # `a higher gear`, `the same story`
    if token.quantity and not (token.quantity.unit or token.quantity.is_ordinal):
        return at[1].has(*EXTREMES) and at[-1].has("personal", "filler")  # `your two longest`
    if token.has("not") and at[-1].text in ("i", "you", "we") and at[1].has("opinion", "unknown"):
        return bool(clause.amounts)  # `I don't love an HRV of 43` denies the loving
    if token.text == "without" and any(each.quantity for each in at.behind()):
        return not clause.count  # `ran 8 km without stopping` denies the stopping
    if token.text == "never" and any(each.quantity for each in at.behind()):
        return not clause.extreme  # the figure is not what is denied
    if token.has("first") and at[-1].text == "the" and at[1].text in ("being", "is"):
        return True  # the first of some points that are made
    if token.text == "within" and at[1].quantity and at[2].has("of"):
        return True  # a distance from something, and no range
    if token.has("missed") and clause.has("not"):
        return True
    if token.has("missed"):  # the reps that were missed are not those that were done
        is_counted = any(each.unit in ("reps", "sets", None) for each in clause.amounts)
        return is_counted or any(each.text in ("rep", "reps") for each in clause.tokens)
    if at[-1].quantity and not at[1].tags:  # `4 ng/mL short`, of what is not said
        return token.text in ("short", "over", "under", "too high", "too low")
    return token.text in _CEASING and at[1].text.endswith("ing")


def _is_cut_short(clause: Clause) -> bool:
    """What it is compared with stands in the next clause: `is lower than | when you began`."""
    last = clause.tokens[-1]
    is_passed = any(each.has("above", "below") and each.has("verb") for each in clause.tokens)
    if is_passed and clause.other.is_empty and not clause.is_change:
        return True  # `has crossed the line`
    if clause.tokens[0].quantity and clause.has("goes"):
        return not clause.relation  # `5 kg have gone onto the bar`
    return last.has("than", "versus", "from", "since", "as", "between", "at") or (
        last.has("above", "below") and not last.has("verb") and bool(clause.delta)
    )


def _has_crossed_times(clause: Clause) -> bool:
    """`beat your monthly mean on Saturday`; `of the last two, the earlier`"""
    main, other = clause.main, clause.other
    is_of_a_day = other.when is not None and other.when.kind == "day"
    when = main.when or clause.during
    is_among = main.order == "previous" and when is not None and when.kind == "last"
    return is_among or (is_of_a_day and other.per in ("week", "month"))


def _is_on_a_device(clause: Clause) -> bool:
    """What a watch `has` may be a plan as well as a recording."""
    subject = clause.main.subject
    is_of_a_session = subject is not None and subject.family in ("sport", "lift")
    is_bare = not (clause.amounts or clause.has(*STATES)) and clause.tense != "past"
    return is_of_a_session and is_bare and clause.source in ("daily", "garmin")


def _picks_some(at: Place, clause: Clause) -> bool:
    """The record does not say which runs were the `easy` ones."""
    subject, when = at[0].subject, clause.main.when or clause.during
    if subject is None or subject.family != "sport" or (when and when.kind == "day"):
        return False
    is_of_several = clause.count or clause.main.statistic or clause.extreme or clause.main.order
    return at[-1].text in _KINDS_OF_SESSION and bool(is_of_several or at[0].text.endswith("s"))


def _is_a_thing(token: Token) -> bool:
    return token.has("unknown") and not token.text.endswith("ly")


def _governs(at: Place) -> bool:
    """An unknown verb before the subject may deny all of it: `I doubt your LDL is 118`."""
    if not at[0].has("unknown") or at[0].text.endswith("ly"):
        return False
    if at[1].text in ("high", "low"):  # `flying high`
        return True
    is_ahead = not any(each.has("subject", "amount") for each in at.behind())
    return is_ahead and at[1].text in ("your", "my", "you", "i", "to")


def _is_unrealised(at: Place, clause: Clause) -> bool:
    """`it is wise to sleep 8 hours`"""
    is_verb = at[1].has("verb", "order") or at[1].text in ("sleep", "run", "ride", "walk", "lift")
    return at[0].text == "to" and is_verb and clause.tense != "past" and not clause.has("planned")


def _is_two_edged(clause: Clause) -> bool:
    """It is open which part a denial or a comparison is of."""
    main, other = clause.main, clause.other
    if clause.is_negated:
        is_ever = clause.has("never") and clause.has("than") and not other.anchor
        is_mixed = len({each.hedge in BOUNDS for each in main.amounts}) > 1
        is_bare = not clause.has(*FINITE, *STATUSES, "when") or clause.tokens[0].text == "not"
        return (
            (is_ever and not other.amounts)
            or is_mixed
            or (is_bare and clause.opener == "," and not clause.asserts)
        )
    if main.subject and main.subject.family == "lift":
        loads = [each for each in main.amounts if each.unit not in ("reps", "sets")]
        is_lifted = clause.tense == "past" and any(e.text == "up" for e in clause.tokens)
        is_lifted &= other.is_empty and not (clause.delta or clause.has("to") or clause.during)
        if len(loads) > 1 or (is_lifted and bool(main.amounts)):  # a load that `went up`
            return True
    is_exact = any(e.hedge not in BOUNDS and not e.high for e in (*main.amounts, *other.amounts))
    if clause.count and is_exact and (main.statistic in ("mean", "median") or clause.relation):
        return True  # it may count what the mean or the change is of
    return other.statistic in ("highest", "lowest") and bool(other.amounts) and not other.when


def _is_an_idea(clause: Clause) -> bool:
    """`A 5 km jog is enough`, `you deserve 9 hours`, `the next milestone is 150 kg`"""
    tokens = clause.tokens
    if clause.tense in ("past", "perfect") or not clause.amounts or looks_back(tokens):
        return False
    verb = next((n for n, each in enumerate(tokens) if each.has("present")), None)
    if verb is None:
        is_wished = tokens[0].text in ("you", "i", "we") and Place(tokens, 0)[1].has("unknown")
        return is_wished and not tokens[1].text.endswith(("ed", "ly"))
    head, rest = tokens[:verb], tokens[verb + 1 :]
    if any(each.quantity for each in head):
        is_anyone = not any(each.has("personal") or each.text.endswith("'s") for each in head)
        is_anyone &= not any(e.text == "you" for e in rest) or family_of(clause) in (
            "sport",
            "lift",
        )
        return is_anyone and (
            tokens[0].text.endswith("ing") or any(each.has("unknown", "opinion") for each in rest)
        )
    return any(each.has("unknown") for each in head) and not any(each.subject for each in head)


def _is_bounded_by_an_event(clause: Clause, clauses: Sequence[Clause]) -> bool:
    """`Since the race, your longest run…`"""
    is_of_a_stretch = clause.extreme or clause.count or clause.main.statistic or clause.is_negated
    return bool(is_of_a_stretch) and any(
        (each.opener in _BOUNDING or each.tokens[0].text in _BOUNDING) and not each.has("present")
        for each in clauses
        if each is not clause
    )


def _has_its_start_apart(clause: Clause, clauses: Sequence[Clause]) -> bool:
    """A change without a start is since the value before, unless another clause gives one."""
    is_open = clause.is_change and clause.other.is_empty and not (clause.during or clause.main.when)
    return is_open and any(
        not each.has_own_subject and each.tokens[0].has("from", "since", "versus")
        for each in clauses
        if each is not clause
    )


def _is_a_setting(clause: Clause, clauses: Sequence[Clause]) -> bool:
    """`after a night of 5 hours` is of the time of what follows."""
    is_of_today = not any(
        e.tense == "past" or e.mood != "claim" for e in clauses if e is not clause
    )
    is_timed = clause.has("when", "latest", "now")
    if clause.opener == "before" and Place(clause.tokens, 0)[1].text.endswith("ing"):
        return True
    is_timed |= clause.has("clean") or (is_of_today and any(e.has("personal") for e in clauses))
    return clause.opener in ("after", "following", "before") and not is_timed and clause.asserts


def _may_be_a_load(clause: Clause, clauses: Sequence[Clause]) -> bool:
    """Beside a lift, a weight is the body's only if the clause says so."""
    subject = clause.main.subject
    if subject is None or subject.keys[0] != "daily:weight_kg":
        return False
    named = [each.text for each in clause.tokens if each.subject == subject]
    words = [each.text for each in clause.tokens]
    if not clause.has_own_subject:
        return any(each in _OF_LIFTING for each in words)
    if set(named) - {"weight"}:
        return False
    if named and words[words.index("weight") - 1] in _OF_THE_BODY:
        return False
    is_beside = any(
        each.text in _OF_LIFTING or (each.subject and each.subject.family == "lift")
        for own in (clauses if named else [clause])
        for each in own.tokens
    )
    return is_beside or (bool(named) and words[words.index("weight") - 1] in ("the", "added"))
