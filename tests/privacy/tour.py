"""Every command, in an order in which each has work to do."""

import shlex

# A command as it is typed; in braces, an id that `LOOK_UPS` finds. "!" marks one that is refused,
# as it needs something that is off by default. After "<<<" comes its standard input.
IN_A_NEW_HOME = """
init --timezone UTC
extract labs.pdf
add labs.pdf undated.pdf glucose.csv
update-trends
review
review date undated.pdf 2024-06-01
review fix {waiting} --value 9.3
review drop {waiting}
review confirm {waiting}
review map Quillase ferritin
correct glucose --on 2024-05-14 --value 94
record ferritin 31 ng/mL --date 2024-08-01
! reread labs.pdf
rebuild
upgrade
imports
connect
connect simulator
calls
sync --since 2026-07-18
disconnect simulator
notify
notify add file briefs
notify list
notify test
! notify listen --once
brief
notify remove folder
sleep
usage
doctor
password <<< invented long password
programme templates
programme start full-body --days mon,wed,fri
summary shared/summary.pdf
share trend glucose --out shared/glucose.md
export shared/record
vault add labs.pdf
vault list
vault get labs.pdf --out got.pdf
vault remove labs.pdf --yes
backup
backup backup.tar.gz
restore backup.tar.gz --home restored
"""
IN_THE_DEMO = """
demo --years 1 --no-serve
trend ldl
lifts
view health-snapshot
now
freshness
sql "SELECT count(*) FROM results"
read sleep
cite
coach "How is my LDL?"
verify - <<< My LDL is 104 mg/dL.
log
search knee
insights
memory seed
memory consolidate
memory index
memory all
event
event add "Moved house"
event list
event drop house
session
session review
session note yesterday "Felt good"
programme
plan
board
reject {proposed}
accept {proposed}
withdraw {accepted}
accept {proposed}
drain
device
sweep
undo {verified}
! resolve {verified} --reason "Seen on the watch"
plan move friday sunday
plan swap thursday saturday
plan remove wednesday
plan hold squat
plan deload
programme infer
reply "I am ill today"
food
food add Porridge --kcal 400
food again 1
food fix 1 --kcal 450
food void 2
food recount
profile --observe "I train best before breakfast"
checkin "Slept well" --energy 4
goal
goal add Meditate --per day
goal log meditate
goal show meditate
goal edit meditate --why Calm
goal main meditate
goal reached meditate
goal reopen meditate
goal drop meditate
objective
objective add Juggle
objective done juggle
objective add Whistle
objective drop whistle
commitment
commitment add Juggle --due friday
commitment kept juggle
commitment add Whistle --due friday
commitment missed whistle
commitment add Yodel --due friday
commitment drop yodel
"""
# These end in the build that `add` does in full, or stretch a passphrase.
WITH_SHORTCUTS = ("review", "correct", "record", "sync", "restore", "vault")
# These keep running, so tests of their own start them.
SERVERS = ("up", "serve", "mcp")
LOOK_UPS = {"waiting": "review", "proposed": "board", "accepted": "board", "verified": "board"}


def steps(script):
    """Gives each command's words, its input and its exit code."""
    for line in script.strip().splitlines():
        command, _, typed = line.removeprefix("! ").partition(" <<< ")
        yield shlex.split(command), typed, int(line.startswith("!"))
