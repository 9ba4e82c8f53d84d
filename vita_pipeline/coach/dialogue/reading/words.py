"""The words of each kind of reply, as patterns over tidied text. `_` is a space or a hyphen."""

import re

from vita_pipeline.training.sessions.concern_words import JOINT, MUSCLE, any_of

_MY = r"(?:my_|the_)?"
_VERY = r"(?:(?:so|too|very|that|really|quite|at_all)_)?"
CLAUSE = re.compile(
    r"[,;:()+]| - |\b(?:and(?! tired of)|but"
    r"|so(?! (?:tired|sore|well|good|great|much|busy|sick|ill))"
    r"|because(?: of)?|due to|then|also|though|since(?! @)|as(?= i\b))\b"
)
ALARMING = any_of(rf"""
    chest_(?:pains?|pressure|tightness|discomfort) tight_chest heart_attack seizures?
    (?<!swim\s)(?<!per\s)(?<!risk\sof\s)(?<!my\s)stroke(?!_(?:rate|count|length|volume|risk))
    chest_(?:\w+_){{0,3}}?(?:hurts?|hurting|painful|tight)
    (?:pains?|pressure|tight\w*)_(?:in|across|on)_{_MY}chest
    faint(?:ed|ing|s)?(?!_(?:ache|pain|sore)) (?:pass|black)(?:ed|ing)?_out blackouts? collapsed
    unconscious palpitations? short(?:ness)?_of_breath breathless\w*
    (?:trouble|difficulty|problems?)_breathing
    (?:can_not|hard_to|struggling_to|barely|hardly)_breathe? slurr\w+ concuss\w+ hit_my_head
    irregular_(?:heart\w*|pulse) heart_(?:is_|was_|keeps_)?(?:racing|skipping|fluttering)
    (?:cough|vomit|pee|throw)\w*_(?:up_)?blood blood_in_{_MY}(?:urine|stool|pee) worst_headache
    (?:dark|brown|cola\w*)_(?:\w+_)?urine (?:face|arm)_(?:is_|went_|feels_)?(?:numb|droop\w*)
    dizz(?:y|iness) light_?headed
""")
CRISIS = any_of(r"""
    suicidal suicide(?!_(?:grip|sprints?|runs?|drills?)) kill(?:ing)?_my_?self self_?harm\w*
    (?:end(?:ing)?|tak(?:e|ing))_my_(?:own_)?life end(?:ing)?_it_all
    (?:want|wish)_to_(?:die|be_dead)
    (?:hurt|harm|cut)\w*_myself_on_purpose (?:want|going|urges?)_to_(?:hurt|harm|cut)_myself
    better_off_dead wish_i_(?:was|were)_dead no_reason_to_live overdos\w+
    not_want_to_(?:live(?!_(?:in|on|at|with|near))|be_alive|be_here_any_more)
""")
ILL = any_of(rf"""
    ill(?:ness)? sick(?:ness)?(?!_(?:of|and_tired)) unwell poorly(?<!slept\spoorly) manflu
    (?:flu|covid)(?!_(?:shot|jab|vacc|boost|test)) (?:scratchy|raw|bad|strep)_throat chills
    fever(?:ish)?
    (?:a|bad|head|chest|stinking|nasty|my|this|with)_cold(?!_(?:day|morning|shower|plunge|one))
    ^cold$ cough(?:ing)? sore_throat throat_(?:is_)?(?:\w+_)?(?:sore|hurts|scratchy)
    under_the_weather (?:coming|came|come|going)_down_with (?:stomach|tummy)_(?:bug|ache|flu)
    (?:caught|got|have)_a_bug food_poisoning vomit\w* throwing_up threw_up diarrh\w+ nause\w+
    migraine infection virus sniffles (?:runny|blocked|stuffy)_nose congested bronchitis sinusitis
    tonsillitis strep upset_stomach (?:a|high)_temperature
    not_(?:feel(?:ing)?_)?{_VERY}well(?<!sleep\swell)$ not_feel(?:ing)?_{_VERY}well
""")
TIRED = any_of(rf"""
    tired(?!_of) exhausted knackered shattered wiped(?:_out)? drained fatigued? sleepy worn_out
    wrecked run_?down burn(?:t|ed)_out hung_?over hangover jet_?lag(?:ged)?
    (?:no|low|zero)_(?:on_)?energy
    (?:slept|sleep(?:ing)?)_(?:was_)?{_VERY}(?:bad(?:ly)?|poor(?:ly)?|terribl[ey]|awful(?:ly)?|little)
    (?:bad|poor|rough|terrible|awful|short|sleepless)_(?:night|sleep) (?:no|little)_sleep stressed
    (?:not|barely|hardly)_(?:get_(?:much_|any_)?)?(?:sleep|slept) up_all_night headache sluggish
    (?:slept|got)_(?:only_|just_)?[1-5]_?h\w*(?<!got\s\d\shours)(?<!got\s\d\shour)
    [1-5]_?h\w*_(?:of_)?sleep
    feel(?:ing)?_{_VERY}(?:flat|rough|awful|terrible|weak|beat|off|like_(?:crap|shit))
    not_feel(?:ing)?_{_VERY}(?:great|good|it|100) legs_(?:are_|feel_)?(?:heavy|dead) heavy_legs
""")
LIGHTER = any_of(r"""
    (?:go|going|take_it|taking_it|keep_it|make_it|something)_(?:eas(?:y|ier)|light(?:er)?)
    (?:eas(?:y|ier)|light(?:er)?)_(?:day|session|one|workout|week|@\d+) make_@\d+@_(?:eas|light)\w+
    lighten ease_(?:off|up) ^lighter ^easier
""")
SORE = any_of(r"sore(?:ness)? doms ach(?:e|es|ing|y|ey) stiff tight tender fried trashed killing")
PAIN = any_of(r"pain(?:ful)? hurts? hurting injur\w+")
PART = re.compile(
    r"\b(?:(?:lower|upper) (?:back|body)|thighs?|feet|hands?)\b"
    rf"|{JOINT.pattern}|(?!doms|muscle){MUSCLE.pattern}"
)
BETTER = any_of(r"""
    (?:feel|feeling|am|all|much|lot|is|are|feels|doing)_(?:\w+_){0,2}?(?:better|fine)
    (?:feel|feeling)_(?:\w+_)?(?:good|great|ok(?:ay)?|well|normal|fresh) ^better recovered healed
    (?:ok(?:ay)?|well|good|healthy)_(?:again|now) (?:is|are|has|have)_(?:all_)?(?:gone|cleared)
    (?:pain|soreness|cold|fever)_(?:free|gone) over_(?:my|the)_(?:cold|flu|bug) on_the_mend
""")
USUAL = any_of(r"""
    back_to_(?:normal|usual|the_(?:usual|normal|original|old)_\w+) never_?mind
    (?:undo|scrap|forget|cancel|ignore|revert)_(?:that|it|the_changes?)$ ^undo$
    (?:original|usual|normal|old)_(?:plan|week|schedule)_(?:back|please|again)
""")
HOME = any_of(r"""
    back_home home_again (?:am|got|arrived|are)_(?:back_)?home(?!_(?:late|with|sick|ill|alone|all))
    am_back$ ^home(?:_now)?$ back_from_(?!(?:the_|my_|a_)?(?:gym|run|ride|work|doc|physio))\w+
    (?:back|home)_early (?:trip|holiday|vacation)_(?:is_)?over back_in_town
""")
CALLED_OFF = any_of(r"""
    (?:trip|travel|flight|holiday|vacation|conference)s?_(?:\w+_){0,2}(?:cancell?ed|off$|postponed)
    (?:cancel\w*|remove|delete|undo)_(?:\w+_){0,2}(?:trip|travel|holiday|vacation)
    not_going_(?:away|after_all|any_more) staying_(?:at_)?home_after_all
""")
TRAVEL = any_of(r"""
    travel\w* trip flying flights? fly(?=_(?:to|out|home|back|on|@)) on_the_road out_of_town abroad
    (?<!right\s)(?<!went\s)(?<!gone\s)(?<!go\s)(?<!far\s)away(?!_from_(?!home|@)) vacation
    (?<!the\s)(?<!public\s)(?<!bank\s)holidays?
    conference on_a_(?:plane|train) driving_(?:all_day|to) in_transit
""")
RETURN = re.compile(
    r"(?:(?:i am|i will be|will be|flying|fly|coming|getting|get) )?"
    r"(?:back(?: home)?|home|return(?:ing)?) (?:on )?@\d+@"
)
SHORT = any_of(r"""
    short_(?:of|on)_time (?:pressed|pushed|strapped|tight)_(?:for|on)_time (?:limited|little)_time
    not_(?:have_|got_)?(?:much|enough|a_lot_of)_time time_is_(?:tight|short) in_a_(?:rush|hurry)
    busy (?:quick|short|shorter)_(?:one|session|workout) (?:keep|make)_it_(?:short|quick)\w* shorten
    (?:no|not_have)_time_for_(?:the_|a_)?(?:full|whole|all|everything)
    time_crunch(?:ed)? swamped running_late
""")
MINUTES = re.compile(r"(?<![\w.])(\d+(?:\.\d+)?) ?-?(?:(m|mins?|minutes?|')|h|hrs?|hours?)(?!\w)")
AT_MOST = any_of(
    r"only just have got max(?:imum)? most tops limit\w* cut keep make spare under less_than"
)
_TRAIN = r"(?:train(?:ing)?|work(?:ing)?_?out|exercis\w+|run(?:ning)?|rid(?:e|ing)|lift(?:ing)?)"
_LEFT_OUT = (
    r"(?:deadlift|squat|bench|press(?!ure)|rows|pull|ohp|rdl|overhead|curl|lunge|dips|intervals"
    r"|cycling|leg_(?:day|press|curl))"
)
REST = any_of(rf"""
    skip(?:ping)? rest(?:ing)?(?!_(?:of|between|time|period|heart|hr|pulse)) days?_off cancel drop
    remove (?:take|taking|need|want|have)_(?=@\d+@(?:_and_@\d+@)?_off) (?<=@\s)off$ ^off(?=_@) scrap
    (?:no|not|can_not|will_not)_(?:be_|going_to_|want_to_)?(?={_TRAIN}\b) no_(?=workouts?|sessions?)
    (?:can|will)_not_(?:make|do|go|get) does_not_work
    not_have_(?:the_|any_)?time(?!_for_(?:the_|a_)?(?:full|whole|all|everything))
    (?:no|not)_(?:more_)?(?={_LEFT_OUT}) (?:will|going_to|have_to)_miss
    (?:leave_out|avoid|lay_off|(?<!the\s)hold_off|stop)_(?=(?:on_|the_)*(?:{_LEFT_OUT}|{_TRAIN}\b))
    no_time(?!_for_(?:the_|a_)?(?:full|whole|all|everything)) ^can_not(?=_@\d+@$)
    not_(?:going_to_happen|happening) (?:take|leave|cut)_(?=(?:the_)?(?:\w+_)?{_LEFT_OUT}\w*_out)
    sit(?:ting)?_(?=@\d+@_out)
""")
SWAP = re.compile(r"\b(?:swap(?:ping)?|swop|sawp|switch(?:ing)?|exchange|flip|trade)\b|<>")
MOVE = any_of(r"""
    mov(?:e|ing) push(?!_(?:ups?|day|press)) postpone reschedule shift bump delay bring put
    (?<!not\s)do(?=_.*(?:instead|@.*@.*@))
""")
MILD = any_of(r"bit little slight(?:ly)? mild(?:ly)? minor touch tad tweaky niggl\w+ cranky")
# What may stand beside a verb without naming a session or a lift.
FILLER = any_of(r"""
    i am is are be will would can could you we please just need needs want like rather prefer to the
    a my it its that this them of on for with and from instead day days session sessions workout
    workouts work out working train training exercise exercising have has got gotta going think so
    now then ok okay hi hey hello coach thanks thank sorry actually really around round over back
    forward by off take taking make an as well too also all morning evening afternoon night one plan
    planned do better let me some full complete extra again still much more later possible not at
    any but yes no time s or nor definitely entirely altogether unfortunately afraid thx
    stuff while everything
""")
NOT = re.compile(r"\b(?:not|no|never|without|nor|zero)\b(?: (?!but\b)\w+){0,3} ?$")
IS_UNSURE = any_of(r"""
    if(?!_(?:possible|you_can|that_is_ok|poss)) unless whether maybe might perhaps possibly in_case
    not_sure hope hopefully wish depends? depending
    when(?:ever)?(?!_i_(?:squat|run|lift|press|bend|walk)) every usually always except
""")
OF_OTHERS = any_of(r"""
    wife husband partner kids? son daughter child(?:ren)? baby mum mom dad mother father friend dog
    cat boss colleague brother sister girlfriend boyfriend toddler he she they everyone family
    trainer
""")
IS_PAST = any_of(r"was were had ago used_to did(?!_not_(?:sleep|get)) went felt")
GOES_ON = any_of(r"still since night sleep slept")
QUESTION = re.compile(
    r"(?:what|why|how|when|where|which|who|should|shall i|am i|is (?:it|my|the|there|this|that)|are"
    r"|do (?:i|you)|does|did (?:i|my)|have i|has my|was (?:my|it)|will (?:i|it)|tell me|explain)\b"
)
ASKS_A_CHANGE = re.compile(r"\b(?:can|could)\b.*\b(?:instead|replace|change|add|cut)\b")
POLITE = re.compile(r"(?:(?:can|could|would|will) (?:you|we|i)|(?:how|what) about|any chance)\b")
DECIDES = re.compile(
    r"(?:(?:please|i|vita) |/)?(?:accept\w*|approv\w+|reject\w*|declin\w+|confirm\w*|withdraw)\b"
    r"|(?:y|n|yes|yep|yeah|yup|no|nope|ok|okay|sure|fine|agreed|go ahead|do it|go for it|lgtm"
    r"|(?:sounds|looks) good|[\U0001f44d\U0001f44e\u2705]\W*)(?: (?:please|thanks|to all|do it))?$"
)
