"""The chat and the console in Chromium, against the real server."""

import re
import shutil
from contextlib import contextmanager

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright
from starlette.responses import HTMLResponse

from agent.identity import mint
from agent.pages import console, sign_in
from evals.dev_server import SECRET, dev_server
from rules.settings import Settings, using
from tests.fakes.loopback import serve
from tools.shops.demo import demo_orders
from tools.shops.local import save

MARKUP = "<img src=x onerror=alert(1)><b>bold</b> javascript:alert(1)"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """The demo shop as it first starts, with no AUTH_SECRET."""
    with dev_server(tmp_path_factory.mktemp("demo")) as server:
        yield server


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """A shop on its own data."""
    folder = tmp_path_factory.mktemp("own")
    chosen = {"database_url": f"sqlite:///{folder / 'shop.db'}", "auth_secret": SECRET}
    with using(Settings(_env_file=None, **chosen)):
        save(demo_orders())
    with dev_server(folder, **chosen) as server:
        yield server


@pytest.fixture(autouse=True)
def same_secret(configure):
    configure(auth_secret=SECRET)


@pytest.fixture(scope="module")
def chromium():
    if not (path := shutil.which("chromium")):
        pytest.skip("the browser tests need `chromium` on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def browser(chromium):
    """A fresh profile, in which no script may fail."""
    errors = []
    with chromium.new_context() as context:
        context.on("weberror", lambda error: errors.append(error.error))
        yield context
    assert errors == []


def visit(browser, url):
    page = browser.new_page()
    page.goto(url)
    return page


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def say(chat, text):
    expect(button(chat, "Send")).to_be_enabled()
    chat.get_by_label("Your message").fill(text)
    chat.get_by_label("Your message").press("Enter")
    expect(button(chat, "Send")).to_be_enabled()


def bubbles(chat):
    return chat.get_by_role("log").locator(".bubble")


def open_console(browser, server, queue):
    page = visit(browser, f"{server.url}/console")
    if "AUTH_SECRET" in server.env:
        page.get_by_label("Staff token").fill(mint("lead", "staff"))
    page.locator("button.primary").click()
    page.get_by_role("link", name=queue).click()
    return page


@contextmanager
def shop_page(browser, html):
    """A page on another port: another origin, yet the same site, to which a browser sends SameSite cookies."""
    with serve(HTMLResponse(f"<!doctype html><body>{html}")) as url:
        yield visit(browser, url)


@contextmanager
def embedded(browser, server, token):
    with shop_page(browser, f'<script src="{server.url}/pages/embed.js" data-token="{token}" defer></script>') as page:
        button(page, "Chat with us").click()
        yield page, page.frame_locator("iframe")


def test_tracking_shows_a_card_and_the_turn_and_survives_a_reload(browser, demo):
    chat = visit(browser, f"{demo.url}/chat")
    button(chat, "Where is my order?").click()
    for _ in range(2):
        expect(bubbles(chat)).to_have_text(["Where is my order?", re.compile("Order 1001 .* has shipped")])
        expect(chat.get_by_role("link", name="1Z999")).to_have_attribute("href", re.compile("^https://www.ups.com/"))
        expect(chat.locator("#turns dd")).to_have_text(["tracking", "rules", "100%", re.compile(r"\d ms"), "$0"])
        chat.reload()
    chat.get_by_label("Customer").select_option("demo-new")
    say(chat, "Where is my order?")
    expect(bubbles(chat)).to_have_text(["Where is my order?", re.compile("can't see any orders")])


def test_a_help_answer_names_its_source(browser, demo):
    chat = visit(browser, f"{demo.url}/chat")
    button(chat, "What is your return policy?").click()
    expect(chat.get_by_text("Source:")).to_have_text(["Source: Returns"])


def test_an_automatic_refund_by_keyboard(browser, demo):
    chat = visit(browser, f"{demo.url}/chat")
    say(chat, "The desk lamp arrived broken")
    for key in ("Shift+Tab", "Shift+Tab", "Enter"):
        chat.keyboard.press(key)
    expect(bubbles(chat).last).to_contain_text("We've refunded $42.50")
    expect(button(chat, "Yes, go ahead")).to_have_count(0)


def test_a_large_refund_is_lowered_in_the_console_and_seen_in_the_chat(browser, demo):
    chat = visit(browser, f"{demo.url}/chat")
    say(chat, "My espresso machine is damaged")
    button(chat, "Yes, go ahead").click()
    expect(bubbles(chat).last).to_contain_text("waiting for our team")

    staff = open_console(browser, demo, "Reviews")
    staff.get_by_role("link", name="$250.00").click()
    for fact in ("Over the limit for one order", "1 × Espresso machine", "My espresso machine is damaged"):
        expect(staff.get_by_role("main")).to_contain_text(fact)
    staff.get_by_label("Amount").fill("200")
    button(staff, "Approve").click()

    expect(bubbles(chat).last).to_contain_text("We've refunded $200.00")
    say(chat, "Thanks")
    shown = bubbles(chat).all_text_contents()
    assert [text[:14] for text in shown[4:]] == ["We've refunded", "Thanks", "You're welcome"]
    chat.reload()
    expect(bubbles(chat)).to_have_text(shown)


def test_a_guest_gets_a_person_and_then_the_bot_again(browser, own):
    chat = visit(browser, f"{own.url}/chat")
    say(chat, "I want to talk to a person")
    say(chat, "guest@example.com")
    chat.reload()

    staff = open_console(browser, own, "Tickets")
    staff.get_by_role("listitem").filter(has_text="guest@example.com").get_by_role("link").click()
    staff.get_by_label("Your reply").fill("See https://example.com/help.")
    button(staff, "Send reply").click()
    expect(chat.locator(".staff a")).to_have_attribute("href", "https://example.com/help")
    expect(chat.locator("#who")).to_have_text("You're talking to our team")

    say(chat, "Where is my order?")
    expect(bubbles(chat).last).to_have_text("Where is my order?")
    expect(bubbles(staff).last).to_have_text("Where is my order?")
    button(staff, "Close and hand back").click()
    expect(chat.locator("#who")).to_have_text("Automated assistant")
    say(chat, "Where is my order?")
    expect(bubbles(chat).last).to_contain_text("Please sign in")


def test_markup_stays_text(browser, demo):
    chat = visit(browser, f"{demo.url}/chat")
    say(chat, f"I want to talk to a person {MARKUP}")
    staff = open_console(browser, demo, "Tickets")
    staff.get_by_role("link", name=MARKUP).click()
    staff.get_by_label("Your reply").fill(MARKUP)
    button(staff, "Send reply").click()
    for page in (chat, staff):
        expect(bubbles(page).filter(has_text=MARKUP)).to_have_count(2)
        expect(page.locator("img, b, .bubble a")).to_have_count(0)


def test_a_message_that_cannot_be_sent_is_kept(browser, demo):
    chat = visit(browser, f"{demo.url}/chat")
    say(chat, "Hello")
    browser.set_offline(True)
    chat.get_by_label("Your message").fill("Where is my order?")
    button(chat, "Send").click()
    expect(chat.get_by_role("alert")).to_contain_text("reach")
    expect(chat.get_by_label("Your message")).to_have_value("Where is my order?")
    browser.set_offline(False)
    button(chat, "Send").click()
    expect(bubbles(chat).last).to_contain_text("has shipped")
    expect(bubbles(chat)).to_have_count(4)


def test_the_chat_starts_afresh_when_its_thread_was_deleted(browser, own):
    chat = visit(browser, f"{own.url}/chat")
    say(chat, "Hello")
    thread = chat.evaluate("JSON.parse(localStorage['support-chat:guest']).thread")
    own.client(mint("lead", "staff")).threads.delete(thread)
    chat.reload()
    say(chat, "Thanks")
    expect(bubbles(chat)).to_have_text(["Thanks", "You're welcome!"])


def test_the_embedded_chat_follows_the_token(browser, own):
    token, addresses = mint("demo", "customer"), []
    browser.on("request", lambda request: addresses.append(request.url))
    with embedded(browser, own, token) as (page, chat):
        say(chat, "Where is my order?")
        expect(bubbles(chat).last).to_contain_text("Order 1001")

        page.evaluate("addEventListener('support-chat:expired', () => (document.title = 'told'))")
        page.evaluate("token => supportChat.setToken(token)", mint("demo", "customer", -1))
        expect(chat.get_by_role("alert")).to_contain_text("expired")
        expect(page).to_have_title("told")
        page.evaluate("token => supportChat.setToken(token)", token)
        expect(chat.locator("#problem")).to_be_empty()
        expect(bubbles(chat)).to_have_count(2)

        chat.get_by_label("Your message").fill("A private draft")
        page.evaluate("token => supportChat.setToken(token)", mint("demo-new", "customer"))
        expect(bubbles(chat)).to_have_count(0)
        expect(chat.get_by_label("Your message")).to_be_empty()
        say(chat, "Where is my order?")
        expect(bubbles(chat).last).to_contain_text("can't see any orders")
        chat.get_by_label("Your message").press("Escape")
        expect(button(page, "Chat with us")).to_be_focused()
    assert not any(token in address for address in addresses)

    with browser.browser.new_context() as other_device, embedded(other_device, own, token) as (_, chat):
        expect(bubbles(chat).last).to_contain_text("Order 1001")


def test_another_origin_cannot_read_post_to_or_frame_the_console(browser, demo):
    staff = open_console(browser, demo, "Overview")
    url = f"{demo.url}/console"
    with shop_page(browser, f'<form method="post" action="{url}/sign-out"><button>Go</button></form>') as page:
        read = "url => fetch(url, {credentials: 'include'}).then(response => response.text(), () => '')"
        assert "Overview" in staff.evaluate(read, url)
        assert "Overview" not in page.evaluate(read, url)
        with page.expect_console_message(lambda message: "frame-ancestors" in message.text):
            page.evaluate("src => document.body.append(Object.assign(document.createElement('iframe'), {src}))", url)
        button(page, "Go").click()
        expect(page.get_by_role("main")).to_contain_text("its own pages only")
    assert staff.reload().ok


@pytest.mark.parametrize("holder", [None, ("demo", "customer"), ("lead", "guest"), ("lead", "staff", -1)])
@pytest.mark.parametrize("name", ["demo", "own"])
def test_every_console_route_is_for_staff_alone(request, name, holder):
    url, token = request.getfixturevalue(name).url, holder and mint(*holder)
    headers = {"Origin": url}
    headers |= {"Cookie": f"{sign_in.COOKIE}={token}", "Authorization": f"Bearer {token}"} if token else {}
    form = {"token": token, "verdict": "approve", "text": "Hello", "route": "agent"}
    for route in [*sign_in.routes, *console.routes]:
        path = re.sub(r"{\w+:int}", "1", route.path).format(name="reviews")
        response = httpx.request(min(route.methods), url + path, headers=headers, data=form)
        assert (response.status_code, "<nav" in response.text) == (401, False), path


def test_own_data_has_no_demo(own):
    assert "<select" not in httpx.get(f"{own.url}/chat").text
    assert httpx.get(f"{own.url}/chat/news?customer=demo").status_code == 401
    assert httpx.post(f"{own.url}/console/sign-in", data={"demo": "1"}, headers={"Origin": own.url}).status_code == 401
