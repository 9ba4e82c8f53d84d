"""Changes that a note states plainly, such as "Started creatine". In doubt it finds none."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

_HABITS = """creatine|caffeine|coffee|alcohol|drinking|beer|wine|smoking|vaping|nicotine|sugar|
gluten|dairy|meat|keto|vegan|vegetarian|intermittent fasting|diet|dieting|vitamins?|multivitamins?|
magnesium|zinc|iron|melatonin|ashwagandha|fish oil|omega.?3|probiotics?|collagen|beta.alanine|
whey|psyllium|berberine|b12|d3|supplements?|medications?|meds|[a-z]*statins?|metformin|semaglutide|
tirzepatide|levothyroxine|trt|hrt|cpap|the pill|birth control|meditating|meditation|night shifts|
new job|new program(?:me)?|decaf""".replace("\n", "")
_STATEMENT = re.compile(
    rf"""(?:(?:today|yesterday|this\ morning),?\ )?(?:i(?:['’]ve|\ have)?\ )?
    (?:(?:just|finally|also)\ )?
    (?:(?:re)?started|began|stopped|quit|cut\ out|gave\ up|(?:came|went)\ o(?:n|ff)|switched\ to)\s+
    (?:(?:taking|supplementing)\ (?!(?:the|it|longer|shorter|more|less|breaks?|rests?|an?)\b)\w
      |(?:(?:on|using|taking|eating|drinking|an?|my|the|daily|all|low.carb|of
            |[\d.,]+\ ?(?:g|mg|mcg|iu))\ )*
       (?:{_HABITS.replace(" ", "[ ]")})\b)""",
    re.IGNORECASE | re.VERBOSE,
)
_DAYS_AGO = re.compile(r"\b(\d{1,2}) days ago\b", re.IGNORECASE)
# Another time than the note's own, a single occasion, or doubt.
_UNSURE = re.compile(
    r"""\?|\b(?:ago|last\ \w+|since|tomorrow|next|when|if|maybe|not|never|kidding|would
    |(?:in|on)\ (?:(?:19|20)\d\d|jan|feb|mar|apr|may|june?|july?|aug|sep|oct|nov|dec
        |\w+(?:uary|ber|day)|march|april|august|the\ \d+\w\w)|\d{4}-\d\d-\d\d
    |at\ \d+|for\ (?:the\ )?(?:day|today|tonight)|halfway|during|mid-\w+)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|\n")
_LONGEST = 120


def stated_changes(text: str, day: date) -> Iterator[tuple[date, str]]:
    """Each with its day and its sentence."""
    for written in _SENTENCE_END.split(text):
        sentence = " ".join(written.split()).strip("-*• ").rstrip(".!;")
        if len(sentence) > _LONGEST or not _STATEMENT.match(sentence):
            continue
        if _UNSURE.search(_DAYS_AGO.sub("", sentence)):
            continue
        ago = _DAYS_AGO.search(sentence)
        yield day - timedelta(int(ago[1]) if ago else "yesterday" in sentence.lower()), sentence
