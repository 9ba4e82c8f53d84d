"""What is sent, at each level of detail."""

from dataclasses import dataclass, field

from vita_pipeline.home.settings import Detail


@dataclass(frozen=True, slots=True)
class Message:
    key: str  # it is sent once: "2026-05-18" for a brief, "2026-05-18+1" for its first update
    title: str  # holds nothing personal
    texts: dict[Detail, str]  # plain text; one that is missing or empty is not sent
    decisions: list[str] = field(default_factory=list)  # ids that wait for the person
