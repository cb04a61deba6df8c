"""--url, without a proxy: the requests here are those that a proxy would pass on."""

import json
import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rps_tui.errors import UserError
from rps_tui.phones import access, routes, server, throttle
from rps_tui.phones.options import origin, public_url
from rps_tui.phones.server import PhoneServer
from tests.phones.clients import HOST, Phone, request, saved_games

URL, ORIGIN = "https://stats.example.edu/rps/", "https://stats.example.edu"
JSON = {"Content-Type": "application/json"}


@pytest.fixture
def public(class_folder):
    started = PhoneServer(class_folder, port=0, url=URL)
    yield started
    started.stop()


def phone_of(public, name="Owls", code=None):
    record = public.store.access
    return Phone(public.port, code or record.code, record.class_id, name)


@pytest.mark.parametrize(
    ("typed", "url", "its_origin"),
    [
        (URL, URL, ORIGIN),
        (" HTTPS://Stats.Example.EDU:443/rps ", URL, ORIGIN),
        (ORIGIN, ORIGIN + "/", ORIGIN),
        (ORIGIN + ":8443/~Ann/a%20b//", ORIGIN + ":8443/~Ann/a%20b/", ORIGIN + ":8443"),
        (
            "https://bär.example/ü",
            "https://xn--br-via.example/%C3%BC/",
            "https://xn--br-via.example",
        ),
        ("https://[2001:DB8:0::1]/", "https://[2001:db8::1]/", "https://[2001:db8::1]"),
    ],
)
def test_an_address_is_written_as_a_browser_would(typed, url, its_origin):
    assert (public_url(typed), origin(public_url(typed))) == (url, its_origin)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("http://stats.example.edu/", "does not begin with https://"),
        ("stats.example.edu/rps", "does not begin with https://"),
        ("", "does not begin with https://"),
        ("https://", "no valid host name"),
        ("https:///rps/", "no valid host name"),
        ("https://https://stats.example.edu", "no valid host name"),
        ("https://stats..edu", "no valid host name"),
        ("https://<host>/", "no valid host name"),
        ("https://[::1/", "no valid host name"),
        (ORIGIN + ":99999/", "no valid host name and port"),
        (ORIGIN + ":0/", "no valid host name and port"),
        (URL + "?class=1", "cannot contain '?'"),
        (URL + "#top", "cannot contain '#'"),
        (URL + "my class", "cannot contain ' '"),
        ("https://ann:word@stats.example.edu/", "cannot contain '@'"),
        (URL + "a" * 200, "200 characters"),
    ],
)
def test_a_bad_address_is_refused_before_anything_is_made(rps, folder, typed, cause):
    result = rps("class", "results", "--phones", "--url", typed)
    assert (result.code, "--url" in result.err, cause in result.err) == (2, True, True)
    assert list(folder.iterdir()) == []


@given(st.text("az9.:/[]%-é\ud800\x00", max_size=12))
def test_any_text_is_refused_or_gives_an_address_that_stays_the_same(text):
    try:
        url = public_url("https://" + text)
    except UserError:
        return
    assert (public_url(url), url.isascii(), url.isprintable()) == (url, True, True)


def test_it_listens_on_loopback_unless_told_otherwise(class_folder, monkeypatch):
    asked, create_server = [], socket.create_server

    def on_loopback(address, **options):
        asked.append(address[0])
        return create_server((HOST, 0), **options)

    monkeypatch.setattr(socket, "create_server", on_loopback)
    for host in (None, "192.0.2.5"):
        PhoneServer(class_folder, host, 0, url=URL).stop()
    assert asked == [HOST, "192.0.2.5"]


@pytest.mark.parametrize("host", ["stats.example.edu", "127.0.0.1:8765", "upstream"])
@pytest.mark.parametrize("prefix", ["/", "/rps/", "//"])
def test_any_host_and_either_treatment_of_the_prefix_works(public, host, prefix):
    code, phone = public.store.access.code, phone_of(public)
    assert public.url(HOST) == URL + code
    for path in (code, f"{code}/"):
        assert request(public.port, "GET", prefix + path, headers={"Host": host})[0] == 200
    for path in ("sync", f"{code}/sync"):
        phone.tap("A")
        body, headers = json.dumps(phone.message), JSON | {"Host": host, "Origin": ORIGIN}
        assert request(public.port, "POST", prefix + path, body, headers)[0] == 200
    assert saved_games(public.store.folder)[0].outcomes == "AA"


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example", "Host": "other.example"},
        {"Origin": "http://other.example", "Host": "other.example"},
        {"Origin": "https://other.example", "X-Forwarded-Host": "other.example"},
        {"Origin": "http://stats.example.edu", "Host": "stats.example.edu"},
        {"Origin": ORIGIN + ":8443"},
        {"Origin": ORIGIN + ".other.example"},
        {"Origin": "null"},
    ],
)
def test_only_the_public_origin_may_send_rounds(public, headers):
    assert phone_of(public).send("A", headers)["status"] == 403
    assert saved_games(public.store.folder) == []


def test_pages_are_limited_for_the_whole_room_whatever_headers_say(public, monkeypatch):
    monkeypatch.setattr(throttle, "monotonic", lambda: 0)
    monkeypatch.setattr(routes, "observer_page", lambda *_: "")
    code, statuses = public.store.access.code, []
    with closing(HTTPConnection(HOST, public.port)) as connection:
        for i in range(1_001):
            claims = {"X-Forwarded-For": f"192.0.2.{i % 250}", "Forwarded": f"for=192.0.2.{i % 9}"}
            connection.request("GET", f"/{code}", headers=claims)
            with connection.getresponse() as response:
                statuses.append(response.status)
                response.read()
    assert statuses == [200] * 1_000 + [429]


def test_no_refusal_is_held(public, monkeypatch):
    monkeypatch.setattr(routes, "WRONG_CODE_SECONDS", 600)  # Longer than the client waits.
    monkeypatch.setattr(routes, "REFUSAL_SECONDS", 600)
    assert request(public.port, "GET", "/rps/wrong")[0] == 404
    assert request(public.port, "PUT", "/rps/sync")[0] == 405
    assert phone_of(public, code="wrong").send("A")["status"] == 403


@pytest.mark.posix
def test_200_groups_keep_two_connections_each_under_a_macs_limit_on_files(class_folder):
    import resource

    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    with ExitStack() as stack:
        stack.callback(resource.setrlimit, resource.RLIMIT_NOFILE, limits)
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, limits[1]))
        public = PhoneServer(class_folder, port=0, url=URL)
        stack.callback(public.stop)
        pool = [stack.enter_context(closing(HTTPConnection(HOST, public.port))) for _ in range(400)]
        for connection in pool:
            connection.connect()
        assert phone_of(public).send("A")["status"] == 200
        for connection in pool:
            connection.request("GET", "/wrong")
            assert connection.getresponse().status == 404


def test_a_busy_port_is_an_error_and_no_other_is_tried(class_folder, monkeypatch):
    with socket.create_server((HOST, 0)) as busy:
        port = busy.getsockname()[1]
        monkeypatch.setattr(server, "USUAL_PORTS", [port, 0])
        with pytest.raises(UserError, match=f"port {port} is busy.*proxy or tunnel"):
            PhoneServer(class_folder, url=URL)


def test_the_address_is_not_reused_and_each_phone_is_missed_until_it_calls(class_folder):
    first = PhoneServer(class_folder, port=0, url=URL)
    owls, bats = phone_of(first), phone_of(first, "Bats")
    assert [owls.send("A")["status"], bats.send("B")["status"]] == [200, 200]
    first.stop()
    for missed in (2, 1):
        later = PhoneServer(class_folder, HOST, first.port)
        try:
            assert later.url(HOST).startswith(f"http://{HOST}:")
            assert later.earlier_addresses() == {URL: missed}
            owls.send()
        finally:
            later.stop()


@pytest.mark.parametrize(("version", "urls"), [(2, {}), (3, {"0fa0a56f2844de0b": URL})])
def test_every_version_of_the_access_file_opens_whole(tmp_path, version, urls):
    """Never edit those files: every later version must open them."""
    fixture = Path(__file__).with_name(f"access-v{version}.json")
    access.save(tmp_path / "saved.json", access.load(fixture))
    expected = json.loads(fixture.read_bytes()) | {"version": 3, "public_urls": urls}
    assert json.loads((tmp_path / "saved.json").read_bytes()) == expected
