"""Places and their time zones: the zone database's own cities and countries, and some more."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

_MORE = {
    "America/Los_Angeles": "LA, SF, San Francisco, San Diego, Seattle, Las Vegas, Vegas, "
    "California",
    "America/New_York": "NYC, NY, Boston, Washington DC, DC, Miami, Atlanta, Philadelphia, Orlando",
    "America/Chicago": "Dallas, Houston, Austin, New Orleans, Minneapolis, Nashville",
    "America/Denver": "Colorado, Salt Lake City, Utah",
    "America/Toronto": "Montreal, Ottawa",
    "America/Edmonton": "Calgary",
    "America/Sao_Paulo": "Rio, Rio de Janeiro",
    "America/Argentina/Buenos_Aires": "Argentina",
    "Pacific/Honolulu": "Hawaii, Maui",
    "Pacific/Auckland": "New Zealand, NZ, Wellington, Christchurch, Queenstown",
    "Australia/Sydney": "Canberra",
    "Europe/London": "UK, England, Scotland, Wales, Britain, Edinburgh, Manchester, Glasgow",
    "Europe/Berlin": "Germany, Munich, Frankfurt, Hamburg, Cologne",
    "Europe/Madrid": "Spain, Barcelona, Seville, Mallorca, Majorca, Ibiza",
    "Europe/Lisbon": "Portugal, Porto",
    "Europe/Rome": "Milan, Florence, Venice, Naples",
    "Europe/Paris": "Lyon, Marseille",
    "Europe/Zurich": "Geneva, Basel",
    "Europe/Amsterdam": "Holland, Rotterdam",
    "Europe/Warsaw": "Krakow",
    "Europe/Prague": "Czechia",
    "Atlantic/Canary": "Tenerife, Lanzarote, Gran Canaria",
    "Africa/Johannesburg": "Cape Town",
    "Africa/Casablanca": "Marrakech",
    "Asia/Tokyo": "Osaka, Kyoto",
    "Asia/Seoul": "Korea, South Korea",
    "Asia/Shanghai": "China, Beijing, Shenzhen, Guangzhou",
    "Asia/Kolkata": "Delhi, New Delhi, Mumbai, Bangalore, Bengaluru, Chennai, Hyderabad, Goa",
    "Asia/Dubai": "UAE, Abu Dhabi",
    "Asia/Qatar": "Doha",
    "Asia/Jerusalem": "Tel Aviv",
    "Asia/Bangkok": "Phuket",
    "Asia/Ho_Chi_Minh": "Hanoi, Saigon",
    "Asia/Kuala_Lumpur": "Malaysia",
    "Asia/Makassar": "Bali",
    # Each of these has several zones, or is several places.
    "": "US, USA, States, America, Europe, Asia, Africa, Texas, Florida, Georgia, Washington, "
    "Cordoba, Merida, San Juan, San Jose, Portland, Jersey",
}
_OTHER_WORDS = ("center", "christmas", "easter", "wake", "reunion", "midway", "resolute", "oral")
_AFTER = re.compile(
    r"\b(?:in|to|visiting|(?:leav\w+|head\w+|off) for|zone(?: is)?|on(?= \w+ time))"
    r" (?=(the )?([a-z][a-z -]*))"
)
_IANA = re.compile(r"\b[a-z]+(?:/[a-z_+\d-]+){1,2}|\butc\b(?! ?[+-])")


@dataclass(frozen=True, slots=True)
class Place:
    name: str
    timezone: str | None  # None if the name does not settle it


def find_place(clause: str) -> Place | None:
    """The last that follows `in` or `to`, or the name of a zone anywhere."""
    places = _places()
    if zone := next((places[e] for e in _IANA.findall(clause) if e in places), None):
        return zone
    for found in reversed(list(_AFTER.finditer(clause))):
        words = re.findall("[a-z]+", found[2])
        for name in (" ".join(words[:length]) for length in (4, 3, 2, 1)):
            if name in places and (name != "us" or found[1]):
                return places[name]
    return leading_place(clause)


def leading_place(clause: str) -> Place | None:
    """As in `Tokyo Mon to Fri`, or the `Texas` of `Paris, Texas`."""
    head = re.split(r"@|\b(?:from|trip|time|for|with)\b", clause)[0]
    return _places().get(head.strip())


@cache
def _places() -> dict[str, Place]:
    zones = [(row[0], row[2]) for row in _rows("zone.tab") if not row[2].startswith("Antarctica")]
    places = [Place(zone.rpartition("/")[2].replace("_", " "), zone) for _, zone in zones]
    for code, name in _rows("iso3166.tab"):
        own = [zone for country, zone in zones if country == code]
        places.append(Place(name, own[0] if len(own) == 1 else None))
    places += [Place(n, zone or None) for zone, names in _MORE.items() for n in names.split(", ")]
    named = {" ".join(re.findall("[a-z]+", each.name.lower())): each for each in places}
    every = files("tzdata").joinpath("zones").read_text("utf-8").split()
    named |= {zone.lower(): Place(zone, zone) for zone in every if "/" in zone or zone == "UTC"}
    return {name: place for name, place in named.items() if name not in _OTHER_WORDS}


def _rows(name: str) -> list[list[str]]:
    lines = files("tzdata").joinpath("zoneinfo", name).read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("#")]
