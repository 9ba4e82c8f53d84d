"""A week in which the person stores everything that VITA can store."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

from adapter.credentials import Credentials
from tests.formats.making import papers
from tests.llm.transcripts import entry, transcript
from tests.support import anthropic_server as model
from tests.support import telegram
from tests.support.web import Client
from vita_pipeline.cli import notifying
from vita_pipeline.home.files import home_lock
from vita_pipeline.provider.process import credentials_folder
from vita_pipeline.review import actions, deferred, uploads
from vita_pipeline.review.typed import Typed
from vita_pipeline.web.site import Site


def begin(vita):
    """He begins with the simulator, and moves to a new machine at once."""
    vita.at("2026-05-11T06:00")
    vita("init", "--timezone", papers.ZONE)
    vita.edit("vita.toml", "", 'weight_unit = "lb"\n\n[sync]\nbackfill_days = 4\n')
    vita("backup", first := vita.folder / "first.tar.gz")
    shutil.rmtree(vita.home.root)
    vita("restore", first)
    vita("connect", "simulator", "--writes")
    vita("sync")


def bring_papers(vita):
    vita.write(
        "markers.toml",
        'version = 1\n\n[taurine]\nname = "Taurine"\nunit = "umol/L"\ngroup = "Amino Acids"\n'
        "plausible = [5, 1000]\n",
    )
    vita.write("exercises.toml", 'version = 1\n\n[aliases]\n"Comp squat" = "Squat (Barbell)"\n')
    (folder := vita.folder / "papers").mkdir()
    papers.write_papers(folder)
    vita("add", folder, "--weight-unit", "lb", "--date-order", "mdy")
    order, locked = papers.either_order(), papers.locked("5.5")
    given = vita.given("Either order.pdf", order), vita.given("Locked.pdf", locked)
    vita("add", *given, "--date-order", "dmy", "--password", papers.PDF_PASSWORD)


def correct(vita):
    waiting = vita("review")

    def item(**wanted):
        return next(each["id"] for each in waiting if wanted.items() <= each.items())

    vita("review", "fix", item(marker="Potassium"), "--value", "4.2")
    vita("review", "drop", item(marker="Sodium"))
    vita("review", "confirm", item(marker="Triglycerides"), "Letter.txt")
    vita("review", "date", "Undated.pdf", "2025-03-20")
    vita("review", "date", item(source_file="medical/Own sheet.csv"), "2025-01-16")
    vita("review", "map", "Invented Iron Store", "ferritin")
    vita("record", "vitamin d", "41", "ng/mL", "--date", "2026-03-13")
    vita("correct", "calcium", "--on", "2025-06-17", "--value", "9.9")
    vita("correct", "--undo", vita("correct", "--history")[-1]["id"])
    vita.edit("memory/sources/*/Own sheet.csv", "", "2025-02-18,Ferritin,64,ng/mL,30-400\n")
    vita.edit("memory/extracted/*/*Doubts.json", '"value": 4.6', '"value": 4.5')
    vita.edit("memory/extracted/*/*Doubts.json", '"observations": [', '"observations": ["Seen.", ')
    vita("update-trends")


def keep_a_journal(vita):
    vita("profile", "--birth-date", "1985-03-14", "--sex", "male", "--height", "180cm")
    vita("profile", "--injury", "Sore right knee", "--observe", "Coffee after two spoils my sleep")
    vita("goal", "add", "Bring LDL under 100", "--marker", "ldl", "--at-most", "100", "--main")
    vita("goal", "add", "Do the knee routine", "--times", "3", "--per", "week")
    vita("goal", "log", "knee routine", "--note", "With Dr Invented's new exercise")
    vita("goal", "add", "Stretch", "--times", "2", "--per", "week")
    vita("goal", "drop", "Stretch")
    vita("objective", "add", "Book the next scan")
    vita("commitment", "add", "Call the physio", "--due", "2026-05-20")
    vita("checkin", "Saw Dr Invented about the knee. Müde, but fine.", "--energy", "3")
    vita("event", "add", "Started creatine", "--date", "2026-05-01")
    vita("food", "add", "Oats", "--kcal", "420", "--protein", "18", "--time", "05:30")
    vita("food", "add", "Eggs", "--kcal", "3000", "--time", "05:40")
    vita("food", "add", "Toast", "--kcal", "150", "--time", "05:45")
    meals = {each["words"]: each["id"] for each in vita("food")["entries"]}
    vita("food", "fix", meals["Eggs"], "--kcal", "300", "--reason", "A slip")
    vita("food", "void", meals["Toast"])


def train(vita):
    def proposed(kind="workout"):
        board = (each for each in vita("board") if each["state"] == "proposed")
        return [e["id"] for e in sorted(board, key=lambda e: e["date"] or "") if e["kind"] == kind]

    def take(kind, code=0):
        vita("accept", *proposed(kind))
        vita("drain", code=code)

    vita.write(
        "training/gym.toml", 'version = 1\nunit = "lb"\nbar = 45\nplates = [45, 25, 10, 5]\n'
    )
    first, second, *_ = vita("programme", "templates")
    for template in (first, second):
        vita("programme", "start", template["name"])
        take("programme")
    vita("plan", "hold", "squat", "--load", "185", "--reason", "The knee")
    take("hold")
    vita("plan", "deload", "--from", "2026-06-08")
    take("deload")
    vita("plan", "hold", "bench press", "--load", "135")
    vita("accept", *proposed("hold"))
    vita.edit("training/holds.toml", "", "[[oops")
    vita("drain", code=1)
    vita.edit("training/holds.toml", "[[oops", "")
    vita("plan")
    done, lost, taken_back, *_ = proposed()
    vita("accept", done)
    vita("drain")
    vita("accept", taken_back)
    vita("withdraw", taken_back)
    vita("accept", lost)
    with vita.patch.context() as patch:
        patch.setenv("VITA_SIMULATOR_FAULT", "lose-write")
        vita("drain", code=1)
    vita("resolve", lost, "--reason", "It is not on the watch")
    vita("brief")
    vita.at("2026-05-12T07:30")
    vita("sync")
    vita("session", "note", "2026-05-11", "No pain in the knee.")
    vita.edit("training/notes/2026-05-11-*.md", "", "\nThe new shoes are good.\n")
    vita("reply", "I am in Tokyo from May 16 to May 24, with a hotel gym")
    vita.at("2026-05-18T02:00")
    vita("plan")
    refused, *_ = proposed()
    vita("reject", refused, "--reason", "Jet lag")


def edit_by_hand(vita):
    registry = json.loads((vita.home.meta / "view-registry.json").read_text("utf-8"))
    registry["views"]["sugar-and-sleep"] = {"dependencies": ["week-summary", "data/cgm/**"]}
    registry["views"]["hormone-history"]["staleness_days"] = 90
    vita.write("memory/_meta/view-registry.json", json.dumps(registry, indent=2))
    vita.write("memory/prompts/build-sugar-and-sleep.md", "Do short nights show? {{facts}}\n")
    vita.edit("memory/prompts/build-week-summary.md", "", "\nBe blunt.\n")
    vita.edit("trends/metabolic.md", "<!-- notes:end -->", "Ask about ApoB.\n<!-- notes:end -->")
    vita.edit("trends/hormones.md", "", "\nA line in the wrong place.\n")
    vita("memory", "all")
    vita.edit("memory/entities/topics/knee.md", "", "\nIt began on the stairs.\n")
    vita.edit("memory/episodes/2026-05-11.md", "", "\nA good day.\n")
    vita.edit("memory/training-log.md", "", "- My own line: stairs still hurt.\n")
    vita("update-trends")


def set_up_channels(vita):
    vita("password", stdin="an invented password\n")
    vita("password", "--token")
    with telegram.serving(telegram.Telegram()) as bot, telegram.serving(telegram.Push()) as push:
        vita.patch.setenv("VITA_TELEGRAM_URL", bot.url)
        vita.patch.setattr(notifying, "_show_code", lambda name, code: bot.write(code))
        vita.patch.setenv("VITA_TELEGRAM_TOKEN", telegram.TOKEN)
        vita.patch.setenv("VITA_APPRISE_URL", push.url.replace("http:", "json:"))
        vita("notify", "add", "telegram")
        vita("notify", "add", "apprise")
        _ask_the_model(vita)
    vita("notify", "add", "file", vita.folder / "briefs.txt")


def _ask_the_model(vita):
    page = {"title": "Knee", "text": "Keep up the routine."}
    coach = model.by_role(
        agent=[
            model.delegate("reports", "write_report", **page),
            model.delegate("documentation", "write_page", **page),
            model.publish("Take it easy today."),
        ]
    )
    answers = {
        "collection_date": transcript(entry("Glucose", "88", "mg/dL", "70-99")),
        "mentions": {"mentions": []},
        "summary": {"summary": "Keep going."},
    }

    def reply(handler):
        asked = handler.asked.body.get("output_config", {}).get("format", {}).get("schema", {})
        found = answers.keys() & asked.get("properties", {})
        return (model.answer(answers[found.pop()]) if found else coach)(handler)

    with vita.patch.context() as patch, model.standing_in(patch) as server:
        server.replies = [reply]
        vita("reread", "Second reading.pdf")
        vita("brief")
        vita("sleep")
    vita("update-trends")


def leave_things_waiting(vita):
    """Last, as most of it would not outlast another command."""
    vita("export", vita.folder / "exported", "--format", "fhir")
    vita("vault", "add", vita.given("genome.txt", b"rs0000000 AG\n"))
    with Client(site := Site(vita.home)) as browser:
        files = [("files", ("Locked too.pdf", papers.locked("6.1")))]
        browser.post("/documents/upload", files=files, headers={"x-csrf-token": site.token})
        browser.settle()
    board = [each["id"] for each in vita("board") if each["state"] == "proposed"]
    vita("accept", board[0])
    with vita.patch.context() as patch:
        patch.setenv("VITA_SIMULATOR_FAULT", "lose-write")
        vita("drain", code=1)
    vita("accept", board[1])
    # No command can do these three: one needs the vendor, and two a home that is busy.
    Credentials(credentials_folder(vita.home), "hevy").save(key="invented")
    uploads.offer_again(vita.home, "Uploaded.pdf", papers.uploaded())
    typed = actions.record(
        vita.home, Typed(marker="tsh", value="2.2", unit="mIU/L", day=papers.TODAY)
    )
    with home_lock(vita.home), ThreadPoolExecutor(1) as other:
        other.submit(deferred.record_soon, vita.home, [typed]).result()


CHAPTERS = (
    *(begin, bring_papers, correct, keep_a_journal, train, edit_by_hand, set_up_channels),
    leave_things_waiting,
)
