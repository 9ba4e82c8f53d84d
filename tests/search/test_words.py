import pytest

from vita_pipeline.recall.search.words import words_of


@pytest.mark.parametrize(
    "text", ["180 K/mcL", "1.8 M/MCL", "500 cells/mcl", "6 x10^3/mcl", "40 /MCL", "5 per mcL"]
)
def test_a_microlitre_is_not_the_ligament_of_the_knee(text):
    assert words_of(text)[-1] == "ul"


@pytest.mark.parametrize("text", ["sprained my MCL", "ACL/MCL", "knee/mcl"])
def test_the_ligament_is(text):
    assert words_of(text)[-1] == "mcl"
