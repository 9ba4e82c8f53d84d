"""Put right what only a whole clause shows, and doubt a number that is bound to nothing."""

from dataclasses import replace

from vita_pipeline.claims.language.clauses import Clause
from vita_pipeline.claims.language.joining import ANCHORS
from vita_pipeline.claims.language.places import Place
from vita_pipeline.claims.language.quantities import BOUNDS
from vita_pipeline.claims.language.segments import EXTREMES, FINITE, STATUSES
from vita_pipeline.claims.language.subjects import implied_subject
from vita_pipeline.claims.language.tokens import Named, Token, tagged

_MOST_UNKNOWN = 2
_AIMED_AT = ("daily:sleep_s", "daily:steps")
_LEAST_FULL_NIGHT_H = 7
_PLACES = ("above", "below", "within", "outside", "in", "amount")


def settle(clause: Clause) -> Clause:
    unknown = [each.text for each in clause.tokens if each.has("unknown")]
    clause.unread += unknown * (len(unknown) > _MOST_UNKNOWN)
    is_placed = clause.other.anchor or (clause.is_change and clause.other.amounts)
    if clause.main.subject is None and is_placed:
        clause.main.subject, clause.other.subject = clause.other.subject, None  # from an LDL of 156
    clause.main.subject = clause.main.subject or implied_subject(clause)
    clause.has_own_subject = clause.main.subject is not None
    places = [Place(clause.tokens, at) for at in range(len(clause.tokens))]
    clause.unread += [at[0].text for at in places if _is_unbound(at, clause)]
    clause.unread += [at[0].text for at in places if _is_of_a_wider_kind(at, clause)]
    clause.unread += [at[0].text for at in places if at[0].has("first") and _counts(at[1], clause)]
    _date_the_value(clause, places)
    if clause.is_negated and clause.count and (clause.count.value, clause.count.hedge) == (1, None):
        clause.count, clause.is_partial = None, any(not e.hedge for e in clause.main.amounts)
    is_daily = clause.main.subject is not None and clause.main.subject.family == "daily"
    if is_daily and clause.count and any(not (e.hedge or e.high) for e in clause.main.amounts):
        clause.is_unsure = True  # `8 hours on three nights` may be at least that
    _deny_of_each_day(clause)
    _date_the_one_meant(clause, places)
    _widen_a_denial(clause)
    _give_a_way(clause)
    _share_the_unit(clause)
    subject = clause.main.subject
    if subject and subject.family not in ("lift", "sport") and len(clause.main.amounts) > 1:
        clause.is_unsure = True  # one value cannot be both
    is_today = any(e.text == "today" and e.when is clause.main.when for e in clause.tokens)
    if is_today and subject and subject.family == "marker" and clause.other.when:
        clause.main.when, clause.main.order = None, "now"  # `from 52 in 2023 to 24 today`
    if clause.is_extreme_named and clause.main.order == "now":
        clause.main.order = None
    is_walking = clause.main.subject == Named(("sport:walking",)) and not clause.amounts
    if is_walking and clause.relation and any(each.text == "walked" for each in clause.tokens):
        clause.main.subject = Named(("daily:steps",))
    return clause


def _is_unbound(at: Place, clause: Clause) -> bool:
    """A bare number before a noun counts something, and is no value of the subject."""
    amount, subject = at[0].quantity, clause.main.subject
    if amount is None or amount.unit or amount not in clause.main.amounts or clause.has("clean"):
        return False
    if subject is None or subject.family in ("lift", "sport") or amount.out_of or amount.value > 20:
        return False
    is_noun = at[1].has("event", "subject", "source") and not at[1].has("past")
    is_noun |= at[0].text == "one" and not at[-1].has(*FINITE, "of", "at", "to", "break")
    return (is_noun and not at[-1].has("article")) or (at[1].has("of") and at[2].has("personal"))


def _give_a_way(clause: Clause) -> None:
    """A difference is always checked: `elevated by 3`, or after a verb that is not known."""
    if clause.delta is None or clause.relation or clause.has("clean", "hold"):
        return
    if way := {"high": "up", "low": "down"}.get(clause.status or ""):
        clause.relation, clause.status = way, None
    else:
        clause.relation, clause.is_partial, clause.is_unsure = "change", True, True


def _share_the_unit(clause: Clause) -> None:
    """In `from 95 to 110 lb`, both are pounds."""
    main, other = clause.main.amounts, clause.other.amounts
    if len(main) == len(other) == 1 and main[0].dimension in ("mass", "length"):
        other[0] = replace(other[0], unit=other[0].unit or main[0].unit)


def _deny_of_each_day(clause: Clause) -> None:
    """`No eight-hour night this month` is that none reached it. Any total differs from it."""
    main, when, subject = clause.main, clause.main.when or clause.during, clause.main.subject
    is_stretch = when.kind not in ("day", "around") if when else clause.has("never", "ever")
    is_exact = any(each.hedge not in BOUNDS and not each.high for each in main.amounts)
    if not (subject and clause.is_negated and is_stretch and is_exact) or main.statistic:
        return
    amount = main.amounts[0]
    is_full = amount.unit == "steps" or (amount.unit == "h" and amount.value >= _LEAST_FULL_NIGHT_H)
    is_of_one = len(main.amounts) == 1 and any("-" in e.text for e in clause.tokens if e.quantity)
    is_of_one |= len(main.amounts) == 1 and when is None and not main.per
    if subject.keys[0] in _AIMED_AT and is_full and is_of_one and not clause.relation:
        main.amounts = [replace(amount, hedge="at_least")]
    elif when and (
        subject.family == "daily" or any(e.text in ("none", "no", "any") for e in clause.tokens)
    ):
        clause.is_partial = True


def _date_the_one_meant(clause: Clause, places: list[Place]) -> None:
    """`A month since your 21 km run` is not of the latest run."""
    since = next((at for at in places if at[0].when and at[0].text.endswith(" since")), None)
    if since is None or not (clause.asserts or clause.main.amounts):
        return
    if since[1].text in ("your", "my", "the", "that") and not clause.has("latest"):
        clause.main.order = None
    else:
        clause.is_unsure = True


def _widen_a_denial(clause: Clause) -> None:
    """`No ride has been over 60 km` is not of the latest alone."""
    main = clause.main
    is_timed = main.when or main.order or clause.during or clause.has("never", "streak")
    is_bound = clause.status or any(each.hedge in BOUNDS for each in main.amounts)
    if (
        not (clause.is_negated and clause.tense == "perfect" and is_bound)
        or is_timed
        or clause.count
    ):
        return
    if clause.tokens[0].text in ("no", "none"):
        clause.tokens = [*clause.tokens, tagged("ever", "ever", "never")]
    else:
        clause.is_partial = True


def _counts(token: Token, clause: Clause) -> bool:
    return token.quantity is not None and token.quantity is clause.count


def _is_of_a_wider_kind(at: Place, clause: Clause) -> bool:
    """`The bench is your heaviest lift` ranks it among others, and not among its own days."""
    kind, subject = at[1].subject, clause.main.subject
    if not (at[0].has(*EXTREMES) and kind and subject) or kind == subject or at[2].subject:
        return False
    is_named = any(each.subject == subject for each in at.behind())
    is_day = subject.family == "lift" and kind.keys == ("sport:",)
    return is_named and kind.family == "sport" and not is_day


def _date_the_value(clause: Clause, places: list[Place]) -> None:
    """In `was above range in 2023`, the year is the value's and not the range's."""
    main, other = clause.main, clause.other
    if not other.anchor:
        return
    anchor = next((at.at for at in places if at[0].has(*ANCHORS, "normal")), len(places))
    later = [at for at in places[anchor + 1 :] if not (at[-1].has("of") and at[-2].has(*ANCHORS))]
    if other.when and any(at[0].when is other.when for at in later):
        if main.when is None:
            main.when, other.when = other.when, None
        elif main.when.spans[:1] != other.when.spans[:1]:
            clause.is_unsure = clause.is_partial = True
    if other.order and any(at[0].has("latest", "previous", "first") for at in later):
        main.order, other.order = main.order or other.order, None


def is_order_an_adverb(clause: Clause) -> bool:
    """`first fell below 30`, and not `your first result`."""
    places = (Place(clause.tokens, at) for at in range(len(clause.tokens)))
    return any(
        (
            at[0].text in ("first", "last")
            and (at[1].has(*FINITE) or at[1].has(*_PLACES, *STATUSES))
            and (at[-1].has("subject", *FINITE) or at[-1].text in ("you", "i"))
        )
        or (at[0].text, at[1].text) == ("first", "time")
        for at in places
    )
