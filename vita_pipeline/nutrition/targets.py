"""A day's targets of energy and macros, each with what it rests on."""

import math
from dataclasses import dataclass
from datetime import date

from vita_pipeline.evidence import cite
from vita_pipeline.home.settings import Settings
from vita_pipeline.measures import daily
from vita_pipeline.measures.weight import CURRENT_DAYS
from vita_pipeline.measures.wording import counted, in_unit, source_names
from vita_pipeline.nutrition.body import ACTIVITY_DAYS, Body, Measured, WeightGoal
from vita_pipeline.nutrition.units import KCAL_PER_G, show_energy, whole

_KCAL_PER_KG = 7700  # hall2008
_USUAL_PACE = {-1: 0.005, 1: 0.0025}  # of body mass, a week: helms2014, iraki2019
_FASTEST_PACE = {-1: 0.01, 1: 0.005}
_LARGEST_SHARE = {-1: 0.25, 1: 0.2}  # of maintenance: our choice; iraki2019
_LEAST_KCAL = {"female": 1200, "male": 1500}  # jensen2014
_PROTEIN_G_PER_KG, _DIETING_G_PER_KG = 1.6, 2.0  # morton2018; thomas2016
_FAT_SHARE = 0.3  # within thomas2016
# Our choices.
_WITHOUT_TRAINING = 1.4  # times RMR
_FACTORS = (1.3, 2.5)
_DIGESTION = 0.1  # of what is eaten
_THINNEST_BMI, _HEAVIEST_BMI, _HEAVIEST_KG = 18.5, 30, 110
_PROTEIN_SHARE = 0.35
_LOW_EGFR = 60
_OLD_TEST_DAYS, _OTHER_BODY_SHARE, _ODD_TEST_SHARE = 730, 0.1, 0.25
_ADULT = 18
_GIVE_MASS = "your body mass (a scale's export, or `body_mass_kg` under `[food]` in vita.toml)"


@dataclass(frozen=True, slots=True)
class Figure:
    value: float
    basis: str
    as_of: date | None = None  # of the newest measurement in it
    citations: tuple[str, ...] = ()


@dataclass(slots=True)
class Targets:
    date: date
    notes: list[str]
    mass_kg: Figure | None = None
    rmr_kcal: Figure | None = None
    maintenance_kcal: Figure | None = None
    kcal: Figure | None = None
    protein_g: Figure | None = None
    carbs_g: Figure | None = None
    fat_g: Figure | None = None


def resting_kcal(*, kg: float, cm: float, age: int, sex: str) -> float:
    """mifflin1990"""
    return 10 * kg + 6.25 * cm - 5 * age + (5 if sex == "male" else -161)


def find_targets(body: Body, settings: Settings) -> Targets:
    return _Working(body, settings).targets()


class _Working:
    """Each step may leave a note on what it lacked, doubted or would not do."""

    def __init__(self, body: Body, settings: Settings) -> None:
        self.body, self.settings = body, settings
        self.notes = [f"Not read, so no target heeds it: {each}" for each in body.problems]

    def targets(self) -> Targets:
        body, found = self.body, Targets(self.body.day, self.notes)
        if body.age is not None and body.age < _ADULT:
            self.notes.append("No targets: VITA's rules are for adults.")
            return found
        if body.mass:
            day = None if body.is_mass_a_setting else body.mass.day
            found.mass_kg = Figure(round(body.mass.value, 2), body.mass.source, day)
            if (age := self._age_days(body.mass)) > CURRENT_DAYS:
                self.notes.append(f"Your body mass is {age} days old. Weigh in again.")
        found.rmr_kcal = rmr = self._rmr()
        found.maintenance_kcal = upkeep = self._maintenance(rmr) if rmr else None
        found.kcal = energy = self._energy(rmr, upkeep)
        is_dieting = bool(energy and upkeep and energy.value < 0.95 * upkeep.value)
        found.protein_g = protein = self._protein(energy, is_dieting=is_dieting)
        if energy:
            fat = whole(energy.value * _FAT_SHARE / KCAL_PER_G["fat_g"])
            found.fat_g = Figure(fat, f"{_FAT_SHARE:.0%} of the energy", None, ("thomas2016",))
            if protein:
                taken = fat * KCAL_PER_G["fat_g"] + protein.value * KCAL_PER_G["protein_g"]
                carbs = whole((energy.value - taken) / KCAL_PER_G["carbs_g"])
                found.carbs_g = Figure(carbs, "the energy that protein and fat leave")
        return found

    def _rmr(self) -> Figure | None:
        body, predicted = self.body, None
        if body.mass and body.height_cm and body.age is not None and body.sex:
            predicted = resting_kcal(
                kg=body.mass.value, cm=body.height_cm, age=body.age, sex=body.sex
            )
        if body.rmr:
            self._doubt_test(body.rmr, predicted)
            return Figure(whole(body.rmr.value), f"measured, {body.rmr.source}", body.rmr.day)
        if body.mass and predicted:
            basis = f"estimated from body mass, {body.height_cm:g} cm, age {body.age}, {body.sex}"
            return Figure(whole(predicted), basis, body.mass.day, ("mifflin1990",))
        flags = {"--birth-date": body.age, "--sex": body.sex, "--height": body.height_cm}
        unset = " ".join(f"{flag} …" for flag, value in flags.items() if value is None)
        lacking = [*[_GIVE_MASS] * (not body.mass), *[f"`vita profile {unset}`"] * bool(unset)]
        self.notes.append(f"No RMR. Add an RMR report, or give {' and '.join(lacking)}.")
        return None

    def _doubt_test(self, test: Measured, predicted: float | None) -> None:
        mass, then = self.body.mass, self.body.mass_at_rmr_kg
        if mass and then and abs(mass.value / then - 1) > _OTHER_BODY_SHARE:
            self.notes.append(f"Your RMR was measured at {self._kg(then)}, and may have changed.")
        elif self._age_days(test) > _OLD_TEST_DAYS:
            self.notes.append("Your RMR test is over two years old.")
        if predicted and abs(test.value / predicted - 1) > _ODD_TEST_SHARE:
            self.notes.append(
                f"Your measured RMR is far from the {self._kcal(predicted)} of the formula "
                f"({cite('mifflin1990')}). Check the report."
            )

    def _maintenance(self, rmr: Figure) -> Figure:
        active, training = self.body.active, self.body.training
        span = f"of the {ACTIVITY_DAYS} days before"
        # Less active energy than the workouts alone took means that the device missed them.
        if active and (not training or active.value >= training.kcal):
            kcal = (rmr.value + active.value) / (1 - _DIGESTION)
            basis = (
                f"RMR, {self._kcal(active.value)} of active energy (the mean of "
                f"{active.measured_days} {span}, from {source_names(active.sources)}), "
                f"and {_DIGESTION:.0%} of the whole for digestion"
            )
        elif training:
            kcal = rmr.value * _WITHOUT_TRAINING + training.kcal
            basis = (
                f"{_WITHOUT_TRAINING} × RMR, and {self._kcal(training.kcal)} a day for "
                f"{counted(training.sessions, 'workout')} in {training.days} {span}"
            )
        else:
            kcal = rmr.value * _WITHOUT_TRAINING
            basis = f"{_WITHOUT_TRAINING} × RMR, assumed for want of recent activity on record"
        factor = min(max(kcal / rmr.value, _FACTORS[0]), _FACTORS[1])
        if factor != kcal / rmr.value:
            kcal, basis = rmr.value * factor, f"{factor} × RMR, VITA's limit, in place of {basis}"
        return Figure(_tens(kcal), basis, self.body.day)

    def _energy(self, rmr: Figure | None, upkeep: Figure | None) -> Figure | None:
        body, own = self.body, self.settings.food.kcal
        if own:
            wanted = Figure(own, "your own, `food.kcal`")
        elif upkeep:
            toward = self._toward(body.goal, upkeep) if body.goal else None
            wanted = toward or Figure(upkeep.value, "maintenance", body.day)
        else:
            return None
        least = _LEAST_KCAL[body.sex or "male"]
        floors = [Figure(least, "the least of a usual diet", None, ("jensen2014",))]
        if rmr:
            kcal = math.ceil((rmr.value + (body.training.kcal if body.training else 0)) / 10) * 10
            basis = "your RMR" + " plus what your workouts take" * bool(body.training)
            floors.append(Figure(kcal, basis, body.day, ("mountjoy2023",)))
        if upkeep and self._is_thin(body.mass.value if body.mass else None):
            floors.append(Figure(upkeep.value, f"maintenance at a BMI under {_THINNEST_BMI}"))
        floor = max(floors, key=lambda each: each.value)
        if wanted.value >= floor.value:
            return wanted
        self.notes.append(
            f"The energy target would be {self._kcal(wanted.value)} ({wanted.basis}). "
            f"VITA sets none under {floor.basis}."
        )
        return floor

    def _toward(self, goal: WeightGoal, upkeep: Figure) -> Figure | None:
        mass, name = self.body.mass, f'"{goal.title}"'
        if objection := self._objection(goal):
            self.notes.append(f"The goal {name} changes no target: {objection}.")
        if objection or mass is None:
            return None
        to_go = abs(goal.kg - mass.value)
        days = (goal.due - self.body.day).days if goal.due else 0
        weekly = to_go / days * 7 if days > 0 else mass.value * _USUAL_PACE[goal.sign]
        asked = max(_tens(min(weekly, to_go) * _KCAL_PER_KG / 7), 10)
        fastest = mass.value * _FASTEST_PACE[goal.sign] * _KCAL_PER_KG / 7
        change = int(min(asked, fastest, upkeep.value * _LARGEST_SHARE[goal.sign]) // 10) * 10
        if days > 0 and asked > change:
            self.notes.append(
                f"Reaching {name} by {goal.due} takes {self._pace(weekly)}, "
                "which is faster than VITA plans for."
            )
        basis = (
            f"maintenance {'plus' if goal.sign > 0 else 'less'} {self._kcal(change)}, to "
            f"{'gain' if goal.sign > 0 else 'lose'} {self._pace(change * 7 / _KCAL_PER_KG)} "
            f"toward {self._kg(goal.kg)} ({name})"
        )
        citations = ("hall2008", "iraki2019" if goal.sign > 0 else "helms2014")
        return Figure(upkeep.value + goal.sign * change, basis, self.body.day, citations)

    def _objection(self, goal: WeightGoal) -> str | None:
        body, person = self.body, self.settings.person
        if body.mass is None or body.is_mass_a_setting or self._age_days(body.mass) > CURRENT_DAYS:
            return f"it takes a weigh-in of the last {CURRENT_DAYS} days"
        now, limit = (round(in_unit(kg, person), 1) for kg in (body.mass.value, goal.kg))
        if goal.sign * (now - limit) >= 0:
            return "it is reached"
        if goal.sign < 0 and (body.height_cm is None or body.age is None):
            return "to check a diet, VITA needs your height and birth date (`vita profile`)"
        if goal.sign < 0 and self._is_thin(goal.kg):
            return f"it lies under a BMI of {_THINNEST_BMI}, so talk to a clinician first"
        return None

    def _protein(self, energy: Figure | None, *, is_dieting: bool) -> Figure | None:
        body, own = self.body, self.settings.food.protein_g
        if own:
            wanted = Figure(own, "your own, `food.protein_g`")
        elif body.egfr and _is_low(body.egfr):
            egfr = f"{body.egfr.comparator or ''}{body.egfr.value:g}"
            self.notes.append(
                f"No protein target: your eGFR was {egfr} on {body.egfr.day}. "
                "Ask a clinician for one, and set it as `food.protein_g`."
            )
            return None
        elif body.mass:
            per_kg = _DIETING_G_PER_KG if is_dieting else _PROTEIN_G_PER_KG
            most = _HEAVIEST_BMI * (body.height_cm / 100) ** 2 if body.height_cm else _HEAVIEST_KG
            kg = min(body.mass.value, most)
            basis = f"{per_kg} g a kg of body mass" + " while you eat less" * is_dieting
            basis += f", counted up to {self._kg(most)}" * (kg < body.mass.value)
            key = "thomas2016" if is_dieting else "morton2018"
            wanted = Figure(whole(kg * per_kg), basis, body.mass.day, (key,))
        else:
            self.notes.append(f"No protein target without {_GIVE_MASS}.")
            return None
        most = energy.value * _PROTEIN_SHARE // KCAL_PER_G["protein_g"] if energy else math.inf
        if wanted.value <= most:
            return wanted
        basis = f"{_PROTEIN_SHARE:.0%} of the energy, VITA's limit, in place of {wanted.basis}"
        return Figure(most, basis, wanted.as_of)

    def _is_thin(self, kg: float | None) -> bool:
        cm = self.body.height_cm
        return bool(kg and cm and kg / (cm / 100) ** 2 < _THINNEST_BMI)

    def _age_days(self, measured: Measured) -> int:
        return (self.body.day - measured.day).days

    def _kcal(self, kcal: float) -> str:
        return show_energy(kcal, self.settings)

    def _kg(self, kg: float) -> str:
        return daily.show("weight_kg", kg, self.settings.person)

    def _pace(self, kg: float) -> str:
        person = self.settings.person
        return f"{in_unit(kg, person):.2f} {person.weight_unit} a week"


def _is_low(egfr: Measured) -> bool:
    """Labs give whole numbers, so `>59` is 60 or more, and `<60` is 59 or less."""
    return egfr.value + {">": 1, "<": -1}.get(egfr.comparator or "", 0) < _LOW_EGFR


def _tens(kcal: float) -> int:
    return whole(kcal / 10) * 10
