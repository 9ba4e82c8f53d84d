import shutil
from contextlib import ExitStack

import pytest
from fastapi.testclient import TestClient

from tests.support.asked import NOW, TODAY, copy_of, make_record
from tests.support.gate import connect
from tests.support.views import record
from vita_pipeline.coach.briefs import archive
from vita_pipeline.corrections.log import append
from vita_pipeline.home import Home
from vita_pipeline.journal.goals import add_goal
from vita_pipeline.ledger.connection import ledger_position
from vita_pipeline.lineage.morning import is_brief_current
from vita_pipeline.reads import serving
from vita_pipeline.reads.brief_stamp import brief_inputs, mark_brief
from vita_pipeline.reads.catalogue import ENTRIES
from vita_pipeline.reads.entries import providers
from vita_pipeline.review import actions
from vita_pipeline.review.items import find_result
from vita_pipeline.review.typed import Typed
from vita_pipeline.runner.briefing import todays_brief
from vita_pipeline.web.app import create_app
from vita_pipeline.web.safety.access import make_api_token
from vita_pipeline.web.site import Site

FRESHNESS = {"state", "built_at", "data_as_of", "reasons", "checked_at"}
ROUTES = ("views", "freshness", "views/current-status", "brief", "board", "reads", "reads/recovery")


class Api:
    def __init__(self, client, home):
        self.client, self.home = client, home

    def __call__(self, path, status=200, method="GET", **options):
        response = self.client.request(method, f"/api/{path}", **options)
        assert response.status_code == status, response.text
        assert response.json().keys() >= FRESHNESS
        assert str(self.home.root) not in response.text
        assert status == 200 or (response.json()["state"], bool(response.json()["error"])) == (
            "UNKNOWN",
            True,
        )
        return response.json()

    def age(self, path):
        answer = self(path)
        return answer["state"], answer["data_as_of"]


@pytest.fixture(scope="module")
def _record(tmp_path_factory):
    home = make_record(tmp_path_factory.mktemp("api"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VITA_NOW", NOW)
        briefed = copy_of(home, tmp_path_factory.mktemp("briefed"))
        todays_brief(briefed)
    shutil.copytree(briefed.briefs, home.briefs, dirs_exist_ok=True)
    return home


@pytest.fixture
def api_of():
    with ExitStack() as stack:

        def opened(home, **options):
            client = TestClient(
                create_app(Site(home, **{"is_tended": True, **options})),
                base_url="http://localhost",
            )
            return Api(stack.enter_context(client), home)

        yield opened


@pytest.fixture
def api(_record, api_of, tmp_path, monkeypatch):
    monkeypatch.setenv("VITA_NOW", NOW)
    home = copy_of(_record, tmp_path)
    mark_brief(home, brief_inputs(home))
    return api_of(home)


@pytest.fixture
def go_to(monkeypatch):
    return lambda day: monkeypatch.setenv("VITA_NOW", f"{day}T08:00:00Z")


@pytest.mark.slow
def test_the_schema_gives_every_answer_its_freshness(api):
    schema = api.client.get("/api/openapi.json").json()
    assert len(schema["paths"]) == 8
    for operations in schema["paths"].values():
        [operation] = operations.values()
        for response in operation["responses"].values():
            name = response["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
            assert {*schema["components"]["schemas"][name]["required"]} >= FRESHNESS


@pytest.mark.slow
@pytest.mark.parametrize("day", ["2026-05-18", "2026-05-23"])
def test_views_have_the_states_of_the_command(api, vita, go_to, day):
    go_to(day)
    told = vita("freshness", "--json", "--home", api.home.root).json
    listed = api("freshness")
    assert [(e["view"], e["state"], e["data_as_of"], e["reasons"]) for e in listed["views"]] == [
        (e["view"], e["state"], e["data_as_of"], e["reasons"]) for e in told
    ]
    view = api("views/current-status")
    assert view["state"] == ("ok" if day == "2026-05-18" else "STALE")
    assert (view["data_as_of"], view["built_at"][:10]) == ("2026-05-18", "2026-05-18")
    assert view["text"].startswith("# ")
    assert listed["state"] != "ok"  # there are no hormones


def test_yesterdays_brief_is_stale_and_no_new_one_is_written(api, go_to):
    brief = api("brief")
    assert (brief["state"], brief["is_todays"], brief["date"]) == ("ok", True, "2026-05-18")
    assert "118" in brief["text"] and "supported" in {e["verdict"] for e in brief["claims"]}
    assert api.age("reads/brief?date=today") == ("ok", "2026-05-18")
    files = sorted(api.home.briefs.iterdir())
    go_to("2026-05-19")
    old = api("brief")
    assert (old["state"], old["is_todays"], old["age_days"]) == ("STALE", False, 1)
    assert old["text"] == brief["text"] and "has not been written" in old["reasons"][0]
    assert api.age("reads/brief") == ("STALE", "2026-05-18")
    assert sorted(api.home.briefs.iterdir()) == files


def test_todays_brief_is_stale_if_it_rests_on_old_data(api, go_to):
    go_to("2026-05-24")
    last = archive.load_last(api.home, TODAY)
    archive.store(api.home, last.model_copy(update={"date": TODAY.replace(day=24)}))
    mark_brief(api.home, brief_inputs(api.home))
    brief = api("brief")
    assert (brief["state"], brief["is_todays"], brief["data_as_of"]) == (
        "STALE",
        True,
        "2026-05-18",
    )


@pytest.mark.slow
def test_a_brief_is_stale_from_a_correction_until_it_has_retracted_the_number(api):
    def said():
        answers = api("brief"), api("reads/brief?date=today")
        (both,) = {(each["state"], *each["reasons"]) for each in answers}
        return " ".join(both)

    item = find_result(api.home, "LDL", TODAY.replace(day=14))
    append(api.home, [actions.correct(api.home, item, Typed("108", None, None, None, None, False))])
    assert said().startswith("STALE the home has changed since the record was built")
    record(api.home)
    assert said().startswith("STALE it has not been checked against the record")
    todays_brief(api.home)
    assert said() == "ok" and "108" in api("brief")["updates"][-1]["text"]


def test_a_step_in_the_ledger_alone_leaves_the_brief_fresh(api, vita):
    proposed = api("board")["decisions"][-1]["id"]
    assert vita("reject", proposed, "--home", api.home.root).code == 0
    assert not is_brief_current(api.home) and api("brief")["state"] == "ok"


@pytest.mark.slow
def test_without_sensors_the_owners_request_starts_the_brief(api, api_of, go_to):
    def started(headers=None, **options):
        asker, names = api_of(api.home, **options), []
        asker.client.app.state.site.chores.start = names.append
        assert [asker("brief", headers=headers)["state"] for _ in range(2)] == ["STALE"] * 2
        return names

    go_to("2026-05-19")
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert started(is_tended=False) == ["brief"]
    assert started() == started(is_tended=False, is_guest=True) == []
    assert started(link, is_tended=False) == []


def test_a_brief_with_a_damaged_update_is_not_fresh(api):
    (api.home.briefs / "2026-05-18+1.json").write_text("{")
    brief = api("brief")
    assert brief["state"] == "STALE" and "is damaged" in brief["warnings"][0]


def test_the_board_shows_what_has_lapsed_without_writing_it_down(api):
    before = ledger_position(api.home)
    decisions = api("board")["decisions"]
    assert [(each["date"], each["state"]) for each in decisions] == [
        ("2026-05-15", "expired"),
        ("2026-05-19", "proposed"),
    ]
    assert ledger_position(api.home) == before


@pytest.mark.parametrize(
    ("read", "newest", "last_ok", "first_stale"),
    [
        ("recovery", "2026-05-18", "2026-05-20", "2026-05-21"),
        ("metric?name=hrv", "2026-05-18", "2026-05-20", "2026-05-21"),
        ("table_daily?name=steps", "2026-05-18", "2026-05-20", "2026-05-21"),
        ("metric?name=weight", "2026-05-18", "2026-06-17", "2026-06-18"),
        ("sessions", "2026-05-16", "2026-05-30", "2026-05-31"),
        ("sessions?sport=strength", "2026-05-15", "2026-05-29", "2026-05-30"),
        ("session_card", "2026-05-16", "2026-05-30", "2026-05-31"),
        ("lift?name=Squat (Barbell)", "2026-05-14", "2026-05-28", "2026-05-29"),
        ("checkins", "2026-05-17", "2026-05-24", "2026-05-25"),
        ("marker?name=ferritin", "2026-01-10", "2027-02-14", "2027-02-15"),
        ("labs?group=iron", "2026-01-10", "2027-02-14", "2027-02-15"),
        ("lab_flags", "2026-05-14", "2027-06-18", "2027-06-19"),
        ("document?name=autumn.pdf", "2025-11-20", "2026-12-25", "2026-12-26"),
    ],
)
def test_a_read_ages_with_its_own_data(api, go_to, read, newest, last_ok, first_stale):
    go_to(last_ok)
    assert api.age(f"reads/{read}") == ("ok", newest)
    go_to(first_stale)
    assert api.age(f"reads/{read}") == ("STALE", newest)


def test_earlier_days_no_data_and_queries_are_never_ok(api):
    assert api.age("reads/sleep?date=2026-05-01") == ("STALE", "2026-05-01")
    assert api.age("reads/glucose") == ("UNKNOWN", None)
    assert api.age("reads/metric?name=spo2_pct") == ("UNKNOWN", None)
    answer = api("reads/sql", params={"query": "SELECT count(*) AS n FROM activities"})
    assert (answer["state"], answer["rows"]) == ("UNKNOWN", [{"n": 6}])


def test_goals_are_stale_until_a_new_ones_data_has_been_looked_at(api):
    assert api("reads/goals")["state"] == "ok"
    add_goal(api.home, "Walk", start=TODAY, times=3, per="week")
    assert api("reads/goals")["state"] == "STALE"


def test_the_persons_own_limit_counts(api, go_to):
    with api.home.settings_file.open("a") as file:
        file.write("\n[sources]\nexpected_days = { checkins = 0 }\n")
    go_to("2027-01-01")
    assert api.age("reads/checkins") == ("ok", "2026-05-17")


def test_a_file_that_waits_unread_makes_the_records_reads_stale(api):
    assert api("reads/marker?name=ldl")["rows"][0]["value"] == 118
    (api.home.sources / "medical" / "new.csv").write_text("Date,Test,Value\n")
    answer = api("reads/marker?name=ldl")
    assert answer["state"] == "STALE" and "update-trends" in answer["reasons"][0]
    assert api("reads/profile")["state"] == "ok"


@pytest.mark.slow
def test_every_read_without_arguments_has_an_age_that_could_be_worked_out(api):
    listed = api("reads")["reads"]
    assert [each["name"] for each in listed] == list(ENTRIES)
    for each in (each for each in listed if not each["arguments"].get("required")):
        assert "worked out" not in str(api(f"reads/{each['name']}")["reasons"])
    assert api("reads?search=ldl")["reads"][0]["name"] == "marker"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "path", "status", "said"),
    [
        ("GET", "views/nope", 404, "The views are"),
        ("GET", "views/..%2F..%2Fvita.toml", 404, "no such route"),
        ("GET", "reads/markr", 404, "Did you mean marker"),
        ("GET", "reads/marker", 422, "`name` is missing"),
        ("GET", "reads/marker?name=ldl&name=hdl", 422, "more than once"),
        ("GET", "reads/sleep?date=soon", 422, "`date`"),
        ("GET", "reads/document?name=sheet.csv", 400, "stays on this machine"),
        ("GET", "reads/garmin_sleep", 502, "not connected"),
        ("GET", "verify", 405, "POST"),
        ("POST", "verify", 422, "body"),
        ("POST", "board", 405, "only reads"),
        ("DELETE", "views/current-status", 405, "only reads"),
    ],
)
def test_errors_are_json_with_their_status(api, method, path, status, said):
    assert said in api(path, status, method)["error"]


def test_verify_gives_a_verdict_for_each_sentence_but_not_to_another_site(api):
    asked = {"text": "My LDL is 118 mg/dL. My HDL is 75 mg/dL."}
    sentences = api("verify", method="POST", json=asked)["sentences"]
    assert [each["verdict"] for each in sentences] == ["supported", "contradicted"]
    foreign = api.client.post("/api/verify", json=asked, headers={"Origin": "http://localhost:1"})
    assert foreign.status_code == 403


def test_a_view_that_is_a_link_is_not_followed(api):
    page = api.home.root / "memory" / "views" / "current-status.md"
    page.unlink()
    page.symlink_to(api.home.settings_file)
    assert "is a link" in api("views/current-status", 503)["error"]


@pytest.mark.slow
def test_guests_tokens_and_other_sites_links_reach_no_provider(api, api_of, monkeypatch):
    connect(api.home)
    assert api("reads/simulator_sleep")["state"] == "UNKNOWN"
    assert "simulator_sleep" in str(api("reads")["reads"])
    monkeypatch.setattr(providers, "open_adapter", lambda _: pytest.fail("it was started"))
    shutil.rmtree(api.home.cache / "reads")
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    token = {"Authorization": f"bEaReR {make_api_token(api.home)}"}
    askers = [(api_of(api.home, is_guest=True), {}), (api_of(api.home, is_open=True), token)]
    for asker, headers in (*askers, (api, link)):
        for name in ("simulator_sleep", "Simulator-Sleep", "%20simulator sleep"):
            asker(f"reads/{name}", 403, headers=headers)
        for path in ("reads", "reads?search=simulator sleep"):
            assert "simulator_sleep" not in str(asker(path, headers=headers)["reads"])
        asker("reads/sleeep", 404, headers=headers)


def test_the_limit_on_provider_calls_lifts_after_an_hour(monkeypatch):
    calls, now = serving.ProviderCalls(), [0.0]
    monkeypatch.setattr(serving.time, "monotonic", lambda: now[0])
    assert [next(calls) for _ in range(22)] == [*range(21), 20]
    now[0] = 3601
    assert next(calls) == 0


def test_an_empty_home_is_unknown(home, api_of):
    api = api_of(home)
    for path in ("views", "views/current-status", "brief", "reads/recovery", "reads/plan"):
        assert api.age(path) == ("UNKNOWN", None)
    assert api("board")["decisions"] == []


def test_a_missing_or_misconfigured_home_is_unavailable(home, api_of, tmp_path):
    home.settings_file.write_text("private words")
    for broken, said in ((home, "settings have a mistake"), (Home(tmp_path / "no"), "vita init")):
        api = api_of(broken)
        for path in ROUTES:
            error = api(path, 503)["error"]
            assert said in error and "private" not in error
