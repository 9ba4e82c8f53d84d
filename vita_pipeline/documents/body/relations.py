"""Arithmetic that must hold within one scan."""

from vita_pipeline.documents.checks.relations import Relation, percent, total

# Our choices. Scanners round each part on its own, and some print the total less exactly.
_SUM_SLACK = 0.002
_SHARE_SLACK = 0.005
# Scanners take fat to weigh 0.92 to 0.95 g/cm3; this is the middle, in lb/in3.
_FAT_DENSITY, _DENSITY_SLACK = 0.0338, 0.03


def _mass_relations(prefix: str) -> tuple[Relation, ...]:
    fat, whole = f"{prefix}fat_tissue", f"{prefix}total_mass"
    return (
        Relation(
            "fat and fat-free mass add up to the total",
            whole,
            (fat, f"{prefix}fat_free_mass"),
            total,
            _SUM_SLACK,
        ),
        Relation(
            "body fat % is fat over total mass",
            f"{prefix}total_body_fat_pct",
            (fat, whole),
            percent,
            _SHARE_SLACK,
        ),
    )


# These hold for the whole body and for each region.
MASS_RELATIONS = (
    Relation(
        "fat, lean and bone mass add up to the total",
        "total_mass",
        ("fat_tissue", "lean_tissue", "bone_mass"),
        total,
        _SUM_SLACK,
    ),
    Relation(
        "lean and bone mass add up to the fat-free mass",
        "fat_free_mass",
        ("lean_tissue", "bone_mass"),
        total,
        _SUM_SLACK,
    ),
    Relation(
        "tissue fat % is fat over fat and lean",
        "tissue_fat_pct",
        ("fat_tissue", "lean_tissue"),
        lambda fat, lean: percent(fat, fat + lean),
        _SHARE_SLACK,
    ),
    *_mass_relations(""),
)

BODY_RELATIONS: tuple[Relation, ...] = (
    *MASS_RELATIONS,
    *_mass_relations("bia_"),
    Relation(
        "visceral fat's mass fits its volume",
        "visceral_fat_mass",
        ("visceral_fat_volume",),
        lambda volume: volume * _FAT_DENSITY,
        _DENSITY_SLACK,
    ),
    Relation(
        "the android/gynoid ratio is android over gynoid fat %",
        "android_gynoid_ratio",
        ("android_fat_pct", "gynoid_fat_pct"),
        lambda android, gynoid: android / gynoid,
        # GE takes the ratio of tissue fat %, and may print the regions' fat % with bone.
        0.04,
    ),
)
