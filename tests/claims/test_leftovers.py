"""No part of a sentence goes unread on its way to `supported`."""

YES, NO, OPEN = "supported", "contradicted", "unchecked"
EXPECTED = {
    # A subject
    "Between the last two scans you lost both fat and lean mass.": NO,
    "Your ferritin is low, along with your HDL.": NO,
    "Your LDL is high, like your ApoB.": YES,
    "Your LDL is 118 mg/dL, and HDL too.": OPEN,
    "You ran 8 km yesterday plus squats.": OPEN,
    "Three markers are out of range: LDL, ApoB and ferritin.": YES,
    "Three markers are out of range: LDL, TSH and ferritin.": NO,
    "Your HRV is 43 ms, so lift no more than last time.": YES,
    # A number
    "Your LDL is 118 and tomorrow you ride 300 km.": OPEN,
    "The scale read 81.4 kg this morning, about 3 kg down since January.": YES,
    "The scale read 81.4 kg this morning, about 6 kg down since January.": NO,
    "HRV has fallen six mornings in a row, from 58 ms to 43.": YES,
    "HRV has fallen six mornings in a row, from 62 ms to 43.": OPEN,
    "You deadlifted 140 kg on Friday, up 5 kg on the week before.": YES,
    # A denial
    "You haven't had a single eight-hour night this month.": NO,
    "You haven't had a nine-hour night this month.": YES,
    "You had no 12,000-step days this month.": NO,
    "You didn't sleep 8 hours this month.": OPEN,
    "None of your runs last week was 10 km.": OPEN,
    "You ran 8 km yesterday without stopping.": OPEN,
    "Nothing is waiting for your decision this morning.": NO,
    "One decision is waiting this morning.": YES,
    # A quantifier
    "All your runs were 8 km.": OPEN,
    "Your LDL was 118 mg/dL both times.": OPEN,
    "You always sleep 6 h 12 min.": OPEN,
    "You slept 6 h 12 min last night, like every night.": OPEN,
    "Only ferritin is low.": OPEN,
    "Your resting heart rate is 60 most days.": OPEN,
    "Ferritin has fallen at every draw, from 121 in 2023 to 26 now.": YES,
}


def test_every_subject_number_denial_and_quantifier_counts(check):
    checked = check("".join(f"#  Part\n\n{each}\n\n" for each in EXPECTED))
    assert {each.text: each.verdict for each in checked[1::2]} == EXPECTED
