"""A record whose every value, name and word could come from nowhere else."""

from tests.support.exports import dexcom, strong
from tests.support.pdfs import lab_report, row

FAULT = "Quillfeather has Ferritin 187.62513"
# A run's times are numbers too, so each of these has more digits than chance would give.
HEALTH = ("Quillfeather", "quillfeather", "Ferritin", "ferritin", "Zebulon", "Squat", "187.62513")


def fill(home):
    rows = (
        row("Ferritin", "187.62513", "ng/mL", "30-400"),
        row("Quillfeatherase", "12", "U/L", "1-9"),
    )
    (home.sources / "medical" / "Quillfeather clinic.pdf").write_bytes(lab_report(*rows))
    (home.sources / "medical" / "Quillfeather empty.pdf").write_bytes(b"")
    (home.data / "Quillfeather sensor.csv").write_text(dexcom("2026-07-19"))
    (home.data / "Quillfeather lifts.csv").write_text(strong(("2026-07-18", 187.62513)))
    (home.data / "Quillfeather other.csv").write_text("Quillfeather,187.62513\n")
