import re

import pytest

from tests.support.web import HOSTILE, routes, words_of
from vita_pipeline.ledger.connection import ledger_position
from vita_pipeline.web.pages import views
from vita_pipeline.web.rendering import markdown, words
from vita_pipeline.web.safety import access

PHONE = "http://192.168.1.20:33801"
PASSWORD = "correct horse – battery"


def addresses(method):
    return [re.sub(r"\{.*?\}", "x", route) for route in routes(method)]


def files_of(home):
    paths = (path for path in home.root.rglob("*") if not path.is_relative_to(home.cache))
    return {path: path.read_bytes() for path in paths if path.is_file()}


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:33801", 200),
        ("127.0.0.1", 200),
        ("[::1]:8000", 200),
        ("rebound.example:33801", 400),
        ("localhost.example", 400),
        ("127.0.0.1.example", 400),
        ("rebound.example@localhost", 400),
        ("192.168.1.20:33801", 400),
        ("[", 400),
        ("", 400),
    ],
)
def test_it_answers_to_loopback_names_alone(home, visit, host, status):
    client = visit(home)
    for address in ("/", "/api/freshness", "/static/app.js"):
        assert client.get(address, headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:3000"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
    ],
)
def test_another_site_can_neither_read_nor_press_even_with_the_token(home, visit, headers):
    client = visit(home)
    client.headers.update(headers)
    assert client.get("/api/freshness").status_code == client.get("/").status_code == 403
    assert client.press("/checkin", text="fine").status_code == 403
    assert not home.checkins.exists()


def test_another_site_may_link_to_a_page(home, visit):
    client = visit(home)
    client.headers.update({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"})
    assert client.get("/").status_code == 200
    assert client.press("/checkin", text="fine").status_code == 403


@pytest.mark.slow
def test_no_press_counts_without_the_token_or_from_a_guest(demo, visit):
    owner, guest = visit(demo), visit(demo, is_guest=True)
    before = files_of(demo), ledger_position(demo)
    for address in addresses("POST"):
        for fields in ({}, {"csrf": ""}, {"csrf": "wröng"}):
            assert owner.post(address, data={"text": "x", **fields}).status_code == 403, address
        assert guest.press(address, text="x").status_code == 403, address
    assert not owner.site.chores.doing
    assert (files_of(demo), ledger_position(demo)) == before


@pytest.mark.slow
def test_a_guest_sees_no_form_that_posts_and_no_path(demo, visit):
    guest = visit(demo, PHONE, is_guest=True, is_open=True)
    for address in addresses("GET"):
        response = guest.get(address)
        if "html" in response.headers["content-type"] and not address.startswith("/share"):
            assert 'method="post"' not in response.text, address
            assert str(demo.root) not in response.text, address
    assert "Your brief" in guest.read("/")


def test_every_answer_has_the_policy_and_is_not_kept(home, visit, monkeypatch):
    monkeypatch.setattr(views, "views_of", lambda visit: 1 / 0)
    client = visit(home)
    for address, status in (("/", 200), ("/nothing", 404), ("/api/nothing", 404), ("/views", 500)):
        response = client.get(address)
        policy = response.headers["content-security-policy"]
        assert response.status_code == status
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy
        assert response.headers["cache-control"] == "no-store"
        assert "access-control-allow-origin" not in response.headers
        assert "Traceback" not in response.text


@pytest.mark.parametrize(
    "back", ["//other.example", "https://other.example", "/\\other.example", "/\t/x"]
)
def test_going_back_never_leaves_the_site(home, visit, back):
    client = visit(home)
    client.follow_redirects = False
    assert client.press("/dismiss", back=back).headers["location"] == "/"


def test_a_path_stays_in_the_static_folder(home, visit):
    client = visit(home)
    for address in ("/static/%2e%2e/app.py", "/static/..%2fsite.py", "/static//etc/passwd"):
        assert client.get(address).status_code == 404


def test_markdown_and_messages_stay_text():
    page = markdown(
        f"{HOSTILE}\n\n![a](https://other.example/a.png) [b](javascript:c) <https://other.example>"
        "\n\n| a |\n|--:|\n| 1 |"
    )
    assert not re.search(r"<(img|a|/script)\b|style=", page)
    assert "&lt;img src=x" in page and '<td class="number">' in page
    assert words("<b> `<i>` `vita board`") == (
        '&lt;b&gt; <code>&lt;i&gt;</code> <a href="/board">the board</a>'
    )


@pytest.fixture
def phone(home, visit):
    access.set_password(home, PASSWORD)
    return visit(home, PHONE, is_open=True)


@pytest.mark.slow
def test_on_another_address_nothing_shows_before_the_sign_in(phone):
    for address in set(addresses("GET")) - {"/status"}:
        assert phone.get(address).url.path == "/sign-in", address
    for address in ("/status", "/api/freshness", "/api/openapi.json"):
        assert phone.get(address).status_code == 401
    assert phone.press("/checkin", text="fine").status_code == 401
    assert phone.get("/", headers={"Host": "localhost"}).url.path == "/sign-in"

    assert phone.press("/sign-in", password="wrong").status_code == 403
    assert phone.press("/sign-in", password=PASSWORD, back="/views").url.path == "/views"
    assert phone.get("/api/freshness").status_code == 200
    assert phone.get("/", headers={"Host": "rebound.example"}).status_code == 400
    assert phone.press("/sign-out").url.path == phone.get("/").url.path == "/sign-in"


@pytest.mark.slow
def test_a_sign_in_cannot_be_forged_and_ends_with_time_or_a_new_password(home, phone, monkeypatch):
    phone.press("/sign-in", password=PASSWORD)
    name = access.cookie_name(home)
    until, seal = phone.cookies[name].split(".")
    for forged in (f"9{until}.{seal}", f"{until}.", "", "."):
        assert phone.get("/status", headers={"Cookie": f"{name}={forged}"}).status_code == 401
    assert phone.get("/status").status_code == 200
    access.set_password(home, PASSWORD)
    assert phone.get("/status").status_code == 401
    monkeypatch.setattr(access, "SIGNED_IN_SECONDS", -1)
    old = {"Cookie": f"{name}={access.sign_in(home, PASSWORD)}"}
    assert phone.get("/status", headers=old).status_code == 401
    assert PASSWORD not in (home.secrets / "web.json").read_text()
    assert (home.secrets / "web.json").stat().st_mode & 0o077 == 0


@pytest.mark.slow
def test_guessing_is_slowed(phone):
    assert [phone.press("/sign-in", password=str(n)).status_code for n in range(5)] == [403] * 5
    assert "Wait a minute" in words_of(phone.press("/sign-in", password=PASSWORD))


def test_the_token_opens_the_api_alone(home, phone, vita):
    assert phone.get("/api/freshness", headers={"Authorization": "Bearer "}).status_code == 401
    bearer = {"Authorization": f"Bearer {vita('password', '--token', '--json').json['token']}"}
    assert phone.get("/api/freshness", headers=bearer).status_code == 200
    assert phone.get("/board", headers=bearer).url.path == "/sign-in"
    assert vita("password", "--remove").code == 0
    assert phone.get("/api/freshness", headers=bearer).status_code == 401
