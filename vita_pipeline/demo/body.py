"""Demo Person's invented scans and fitness tests, drawn as PDFs. He loses fat and gains lean."""

from dataclasses import dataclass
from datetime import date, timedelta

from vita_pipeline.demo.life import physique
from vita_pipeline.demo.life.calendar import chance
from vita_pipeline.demo.life.physique import BORN, HEIGHT_M, NAME, age
from vita_pipeline.units import KG_PER_LB

_FACILITY, _ADDRESS = "Invented Performance Lab", "4 Example Lane, Anytown, CA 00000"
_MOST_SCANS_LISTED = 12
_TOP, _LEADING = 140, 15
# Each region's share of the fat, the lean and the bone.
_REGIONS = {"Arms": (0.11, 0.135, 0.14), "Legs": (0.31, 0.345, 0.38), "Trunk": (0.53, 0.47, 0.3)}
_MASS_HEADERS = ("Body Fat %", "Total Mass (lb)", "Fat Mass (lb)", "Lean Mass (lb)", "BMC (lb)")

_Line = str | tuple[str, ...]  # a title, or the cells of a row


@dataclass(frozen=True, slots=True)
class _Scan:
    day: date
    progress: float
    fat_lb: float
    lean_lb: float
    bone_lb: float

    @property
    def total_kg(self) -> float:
        return (self.fat_lb + self.lean_lb + self.bone_lb) * KG_PER_LB


def body_reports(today: date, years: int) -> dict[str, bytes]:
    """PDFs by file name. The same arguments always give the same bytes."""
    scans = [_scan(today - timedelta(days=10 + 365 * back)) for back in range(years, -1, -1)]
    reports = {}
    for count, scan in enumerate(scans, 1):
        reports[f"{scan.day} DEXA.pdf"] = _draw(
            "DXA Body Composition", scan.day, _dexa(scans[:count])
        )
    for scan in (scans[-1], *scans[-2::-2]):
        day = scan.day + timedelta(days=2)
        reports[f"{day} VO2 Max.pdf"] = _draw("VO2 Max Test, Treadmill", day, _vo2(scan))
    day = scans[-1].day + timedelta(days=1)
    reports[f"{day} RMR.pdf"] = _draw("Resting Metabolic Test", day, _rmr(scans[-1]))
    return reports


def _scan(day: date) -> _Scan:
    noise, body = chance("scan", day), physique.body(day)
    return _Scan(
        day,
        physique.progress(day),
        round(body.fat_lb + noise.gauss(0, 0.4), 1),
        round(body.lean_lb + noise.gauss(0, 0.3), 1),
        round(body.bone_lb, 1),
    )


def _masses(fat: float, lean: float, bone: float) -> tuple[str, ...]:
    fat, lean, bone = (round(mass, 1) for mass in (fat, lean, bone))
    total = fat + lean + bone
    return f"{100 * fat / total:.1f}%", *(f"{mass:.1f}" for mass in (total, fat, lean, bone))


def _dexa(scans: list[_Scan]) -> list[_Line]:
    now = scans[-1]
    visceral, density = round(2.1 - 1.3 * now.progress, 2), 1.22 + 0.06 * now.progress
    limbs_kg = now.lean_lb * (_REGIONS["Arms"][1] + _REGIONS["Legs"][1]) * KG_PER_LB
    return [
        "Summary",
        ("Measured Date", *_MASS_HEADERS),
        *(
            (f"{scan.day:%m/%d/%Y}", *_masses(scan.fat_lb, scan.lean_lb, scan.bone_lb))
            for scan in scans[::-1][:_MOST_SCANS_LISTED]
        ),
        "Regions",
        ("Region", *_MASS_HEADERS),
        *(
            (region, *_masses(now.fat_lb * fat, now.lean_lb * lean, now.bone_lb * bone))
            for region, (fat, lean, bone) in _REGIONS.items()
        ),
        "Indices",
        ("Visceral Fat Mass", f"{visceral:.2f} lb"),
        ("Visceral Fat Volume", f"{visceral * 29.35:.1f} in3"),
        ("A/G Ratio", f"{1.28 - 0.26 * now.progress:.2f}"),
        ("RSMI", f"{limbs_kg / HEIGHT_M**2:.2f} kg/m2"),
        "Whole Body Bone Density",
        ("Region", "BMD (g/cm2)", "T-Score", "Z-Score"),
        ("Total", f"{density:.3f}", f"{(density - 1.2) * 10:.1f}", f"{(density - 1.21) * 10:.1f}"),
    ]


def _vo2(scan: _Scan) -> list[_Line]:
    peak, (aerobic, anaerobic, peak_rate) = (
        physique.vo2max(scan.day),
        physique.heart_rates(scan.day),
    )
    rates = [round(0.55 * peak_rate), aerobic, anaerobic, round(0.96 * peak_rate), peak_rate]
    uptakes = [peak * share for share in (0.35, 0.62, 0.84, 0.95, 1)]
    burn = [round(uptake * scan.total_kg * 0.3) for uptake in uptakes]  # 5 kcal a litre
    return [
        "Gas Exchange",
        ("", "VT1", "VT2", "Peak"),
        ("VO2 (mL/kg/min)", *(f"{uptakes[at]:.1f}" for at in (1, 2, 4))),
        ("Heart Rate (bpm)", *(str(rates[at]) for at in (1, 2, 4))),
        (f"Fitness Level: {('Fair', 'Good', 'Excellent')[(peak >= 39) + (peak >= 44)]}",),
        (f"VO2 Max Percentile: {round(45 + 40 * scan.progress)}",),
        "Recovery",
        ("", "1 Minute", "2 Minutes"),
        (
            "Heart Rate (bpm)",
            *(str(round(peak_rate - n * (1 + scan.progress / 2))) for n in (18, 36)),
        ),
        "Training",
        ("", "Heart Rate (bpm)", "Calories Per Hour"),
        *(
            (f"{name} Zone", f"{rates[at]}-{rates[at + 1]}", f"{burn[at]}-{burn[at + 1]}")
            for at, name in enumerate(("Low", "Moderate", "High", "Peak"))
        ),
    ]


def _rmr(scan: _Scan) -> list[_Line]:
    predicted = round(physique.resting_kcal(scan.day))
    measured = round(predicted * 1.06)
    return [
        "Indirect Calorimetry",
        ("Measured RMR", f"{measured} kcal/day"),
        ("Predicted RMR", f"{predicted} kcal/day"),
        "Daily Calories",
        ("Maintenance Zone", f"{measured} to {round(measured * 1.3)} kcal/day"),
        ("Weight Loss Zone", f"{round(measured * 0.8)} to {measured} kcal/day"),
    ]


def _draw(title: str, day: date, lines: list[_Line]) -> bytes:
    import pymupdf

    with pymupdf.open() as document:
        shape = document.new_page(width=612, height=792).new_shape()

        def put(x: float, y: float, text: str, size: float = 9, font: str = "helv") -> None:
            shape.insert_text((x, y), text, fontname=font, fontsize=size)

        put(36, 50, _FACILITY, 16, "hebo")
        put(36, 65, _ADDRESS)
        put(400, 50, title, 12, "hebo")
        for x, text in (
            (36, f"Patient: {NAME}"),
            (300, f"DOB: {BORN:%m/%d/%Y}"),
            (460, "Sex: Male"),
        ):
            put(x, 92, text)
        put(36, 106, f"Test Date: {day:%m/%d/%Y}")
        put(300, 106, f"Height: {100 * HEIGHT_M:.0f} cm")
        put(460, 106, f"Age: {age(day)}")
        y = _TOP - 2 * _LEADING
        for line in lines:
            if isinstance(line, str):
                y += 2 * _LEADING
                put(36, y, line, 11, "hebo")
                continue
            y += _LEADING
            for column, text in enumerate(line):
                put(60 + 88 * column if column else 36, y, text)
        put(36, 770, "Drawn by the VITA demo. The person and every value are invented.", 7)
        shape.commit()
        return bytes(document.tobytes(deflate=True, no_new_id=True))
