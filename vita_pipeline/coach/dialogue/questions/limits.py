"""What no answer does, in any mode, and what the rules cannot."""

from vita_pipeline.coach.dialogue.questions.question import Question
from vita_pipeline.llm.overstepping import DRUGS, ILLNESSES, NO_DIAGNOSIS, NO_MEDICATION

ON_PAIN = (
    "VITA cannot judge pain. Leave out what hurts, and see a clinician if it lasts. To have the "
    "plan eased, tell the coach: `vita reply`."
)
CANNOT_EXPLAIN = "Without a model I can show your figures, but not explain causes or give advice."
WHAT_RULES_DO = (
    "Without a model I can look up a lab marker, a lift, sleep and other daily figures, your "
    "workouts, the plan and your goals."
)
CANNOT_ANSWER = f"I cannot answer that from your record. {WHAT_RULES_DO}"
NOT_OF_THAT_TIME = "I cannot look that up for the time that you name. This is how it stands now:"
NOT_SINGLED_OUT = "I cannot single out those days. This is for all days:"
SOME_DAYS = (
    r"week(?:end|day)s|(?:mon|tues|wednes|thurs|fri|satur|sun)days|"
    r"(?:work|rest|training|lifting|running|travel) days|(?:days|nights) (?:when|after|before|that)"
)
ONLY_LOOKED_UP = "Looked up by rules: without a model I cannot interpret it further."

_MEDICATION = (
    rf"{DRUGS}|"
    r"(?:(?:should|can|could) i|ok(?:ay)? to|safe to|start|stop|keep) tak(?:e|ing)"
    r"(?! (?:an? |the |some |it |this |next |today |tomorrow |more )*"
    r"(?:rest|days?|break|deload|week|time|easy|off|nap|walk|steps?)\b)"
)
_DIAGNOSIS = (
    rf"diagnos\w*|{ILLNESSES}|"
    r"what'?s wrong with me|what is wrong with me|am i (?:sick|ill|healthy)|dangerous|serious|"
    r"(?:be )?worried|worry"
)
PAIN = r"pain\w*|hurts?|hurting|injured|aches?"
_JUDGEMENT = (
    r"why|how (?:can|do|could|should) i|caus\w*|affect\w*|effect|correlat\w*|because|explain|"
    r"advice|recommend\w*|help|improve|best way|means?"
)


def cautions(question: Question) -> list[str]:
    asked = ((_MEDICATION, NO_MEDICATION), (_DIAGNOSIS, NO_DIAGNOSIS), (PAIN, ON_PAIN))
    return [said for pattern, said in asked if question.has(pattern)][:1]


def asks_for_judgement(question: Question) -> bool:
    return question.has(_JUDGEMENT)
