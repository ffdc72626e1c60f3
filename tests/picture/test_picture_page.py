"""The web page, in headless Chromium and Firefox."""

import math
import shutil
from base64 import b64decode
from io import BytesIO
from itertools import product

import pytest
from PIL import Image

from dlx.picture import Cell, Picture
from dlx.picture._formats import encode

playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
RED, GREEN, BLUE = (
    Cell(name, piece=number, color=color)
    for number, (name, color) in enumerate({"A": "#ff0000", "B": "#00ff00", "C": "#0000ff"}.items())
)
ROW = Picture({(0, 0, 0): RED, (0, 0, 1): GREEN, (0, 0, 2): BLUE}, title="Row")
TOWER = Picture({(0, 0, 0): RED, (1, 0, 0): GREEN, (2, 0, 0): BLUE}, title="Tower")


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request):
    if not (path := shutil.which(request.param) or shutil.which(f"{request.param}-esr")):
        pytest.skip(f"there is no {request.param} on PATH")
    how = {"channel": "moz-firefox"} if request.param == "firefox" else {"args": QUIET}
    with playwright.sync_playwright() as driver:
        browser = getattr(driver, request.param).launch(executable_path=path, **how)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser, tmp_path):
    """Open pictures as a page, which must then raise no error and fetch nothing."""
    path = tmp_path / "page.html"
    size = {"width": 640, "height": 520}
    page = browser.new_page(viewport=size, has_touch=True)
    errors, requests = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    page.on("request", lambda request: requests.append(request.url))

    def open_page(*pictures, **details):
        path.write_bytes(encode(pictures, ".html", **details))
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert (errors, set(requests) - {path.as_uri()}) == ([], set())


def patches(page):
    """The middle of what the canvas shows of each cube, by its letter."""
    url = page.locator("canvas").evaluate("canvas => canvas.toDataURL()")
    *colors, alpha = Image.open(BytesIO(b64decode(url.partition(",")[2]))).split()
    found = {}
    for letter, own, other in zip("ABC", colors, [*colors[1:], colors[0]], strict=True):
        mask = own.point(lambda value: 255 * (value > 90))
        mask.paste(0, mask=other.point(lambda value: 255 * (value > 0)))
        mask.paste(0, mask=alpha.point(lambda value: 255 * (value < 255)))
        if box := mask.getbbox():
            found[letter] = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2, box[2] - box[0]
    return found


def test_dragging_turns_the_solid(visit):
    page = visit(ROW)
    before = patches(page)
    assert before["A"][0] < before["B"][0] < before["C"][0]
    page.mouse.move(100, 200)
    page.mouse.down()
    page.mouse.move(500, 200, steps=3)
    page.mouse.up()
    after = patches(page)
    assert after["A"][0] > after["B"][0] > after["C"][0]
    page.mouse.move(300, 250)
    assert patches(page) == after
    page.click("#reset")
    assert patches(page) == before


def test_turning_by_keys_never_mirrors(visit):
    # Seen from above, A B C run clockwise.
    page = visit(Picture({(0, 0, 0): RED, (0, 0, 2): GREEN, (0, 2, 2): BLUE}))
    page.focus("canvas")
    page.keyboard.press("ArrowDown")
    views = []
    for _ in range(4):
        views.append(patches(page))
        (ax, ay, _), (bx, by, _), (cx, cy, _) = views[-1].values()
        assert (bx - ax) * (cy - by) - (by - ay) * (cx - bx) > 0
        for _ in range(6):
            page.keyboard.press("ArrowRight")
    assert len({view["A"] for view in views}) == 4


def test_pieces_pull_apart(visit):
    def spread():
        found = patches(page)
        return math.dist(found["C"][:2], found["A"][:2]) / found["C"][2]

    page = visit(ROW)
    together = spread()
    page.keyboard.press("+")
    assert (page.input_value("#apart"), spread() != together) == ("100", True)
    page.locator("#apart").fill("1000")
    assert together < spread()


def test_a_hidden_piece_stays_hidden_in_the_next_solution(visit):
    page = visit(ROW, TOWER)
    page.get_by_role("button", name="B", exact=True).click()
    assert set(patches(page)) == {"A", "C"}
    page.click("#next")
    assert (page.inner_text("h1"), page.inner_text("#position")) == ("Tower", "2 of 2")
    tower = patches(page)
    assert set(tower) == {"A", "C"}
    assert tower["C"][1] < tower["A"][1]
    page.keyboard.press("2")
    assert set(patches(page)) == {"A", "B", "C"}


def test_flat_pictures_step_too(visit):
    page = visit(*(Picture.from_rows([letter]) for letter in "XYZ"))
    assert page.locator("canvas").is_hidden()
    seen = []
    for key in ("n", "n", "n", "p"):
        page.keyboard.press(key)
        seen += page.locator("section:visible text").all_text_contents()
    assert seen == list("YZXZ")


def test_a_pinch_zooms_and_does_not_turn(visit, browser):
    if browser.browser_type.name != "chromium":
        pytest.skip("only Chromium can be sent two fingers")
    page = visit(ROW)
    session, before = page.context.new_cdp_session(page), patches(page)

    def touch(kind, *across):
        points = [{"x": x, "y": 200, "id": number} for number, x in enumerate(across)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch("touchStart", 120, 520)
    for inward in 40, 70, 100:
        touch("touchMove", 120 + inward, 520 - inward)
    touch("touchEnd")
    after = patches(page)
    for measure in (lambda at: at["C"][0] - at["A"][0]), (lambda at: at["C"][1] - at["A"][1]):
        assert measure(after) == pytest.approx(measure(before) / 2, abs=3)


def test_the_assembly_brings_each_piece_in_turn(visit):
    page = visit(TOWER)
    page.click("#forward")
    assert (page.inner_text("#step"), set(patches(page))) == ("Step 1 of 3: A", {"A"})
    page.clock.install()
    page.clock.pause_at(10**10)
    page.keyboard.press("f")
    page.clock.run_for(500)
    on_its_way = patches(page)
    page.clock.run_for(500)
    landed = patches(page)
    assert (page.inner_text("#step"), set(landed)) == ("Step 2 of 3: B: down", {"B"})
    assert on_its_way["B"][1] < landed["B"][1] - 10
    page.click("#play")
    page.clock.run_for(1000)
    assert set(patches(page)) == {"C"}  # the others are pale
    page.click("#back")
    page.clock.run_for(1000)
    assert patches(page) == landed


def test_a_locked_solid_says_so(visit):
    page = visit(Picture.from_layers([["SSS"] * 3, ["SSS", "SOS", "SSS"], ["SSS"] * 3]))
    assert page.locator("#assembly").is_hidden()
    assert page.inner_text("#failure").startswith("No assembly was found")


def test_the_nearer_of_two_cubes_hides_the_other_when_pulled_apart(visit):
    # The green cube is in front, though its centre is the farther along the line of sight.
    page = visit(ROW)
    color_in_the_middle = """([ahead, right]) => {
        const cell = (centre, color) => ({ cells: [[centre, 0, color, color, ""]] });
        const pieces = [cell([0, 0, 0], "#ff0000"), cell([0, ahead, right], "#00ff00")];
        const placed = modelOf({ pieces, kinds: slides[0].kinds, moves: [] }).pieces
            .map((piece) => ({ piece, offset: [0, ahead / 2, right / 2] }));
        painter.clear();
        const look = { turn: 0.9, tilt: 0, pan: [0, 0] };
        paint(painter, placed, { up: -9, front: 0, right: 0 }, look, { unit: 200, middle: 0 });
        const [across] = seen([0, 0.6, -0.3], look).map((at) => at * 200);
        const at = Math.round(painter.height / 2 + 40) * painter.width + painter.width / 2 + across;
        return [...painter.image.data.slice(4 * Math.round(at), 4 * Math.round(at) + 2)];
    }"""
    red, green = page.evaluate(color_in_the_middle, [1, -0.85])
    assert (red, green > 90) == (0, True)


def test_a_link_names_the_solution_and_the_slider_starts_afresh(visit):
    page = visit(ROW, TOWER, ROW, total=30, is_open=True)
    page.keyboard.press("n")
    before = patches(page)
    page.locator("#apart").fill("100")
    page.reload()
    assert (page.url[-2:], page.inner_text("#position")) == ("#2", "2 of 30 or more")
    assert (page.input_value("#apart"), patches(page)) == ("0", before)


def test_arrows_are_left_to_the_slider_and_to_scrolling(visit):
    page = visit(ROW)
    page.keyboard.press("ArrowDown")
    assert page.evaluate("view.tilt === HOME.tilt")
    page.focus("#apart")
    page.keyboard.press("ArrowRight")
    assert (page.input_value("#apart"), page.evaluate("view.turn === HOME.turn")) == ("10", True)


WORD = Picture.from_rows(["AAAAA.BBBBB.CCCCC.DDDDD.EEEEE.FFFFF"])


@pytest.mark.parametrize(
    "picture", [Picture.from_layers([["ABCDEFGHI"]] * 8), WORD, Picture(steps=[WORD] * 4)]
)
def test_text_is_legible_on_a_phone(visit, picture):
    page = visit(picture)
    page.set_viewport_size({"width": 390, "height": 844})
    heights = page.locator("svg text").evaluate_all(
        "texts => texts.map((text) => text.getBoundingClientRect().height)"
    )
    assert min(heights) >= 10
    widest = "Math.max(...[...document.querySelectorAll('html, .map')].map((e) => e.scrollWidth))"
    assert page.evaluate(widest) <= 390


def test_users_text_stays_text(visit):
    name = "</script></title><!--<script>throw 1</script><img src=x>$title"
    page = visit(Picture({(0, 0, 0): Cell(name, piece=1)}, title=name, notes=[name]))
    assert [page.title(), page.inner_text("h1"), page.inner_text("#pieces button")] == [name] * 3
    assert page.locator("img").count() == 0


def maze():
    path = [(1, 1, 1), (1, 1, 2), (1, 2, 2), (2, 2, 2)]
    block = dict.fromkeys(product(range(3), range(4), range(4)), RED)
    return Picture({at: cell for at, cell in block.items() if at not in path} | {path[0]: GREEN})


def test_the_caption_and_the_list_follow_the_move_that_is_shown(visit):
    page = visit(maze())
    assert page.locator("#moves li").all_inner_texts() == ["A", "B: down", "B: 1 back", "B: 1 left"]
    page.locator("#moves button").last.click()
    halfway = "() => { state.goal = 3; state.step = 3.5; tell(); }"
    page.evaluate(halfway)
    assert (page.inner_text("#step"), page.inner_text(".now")) == (
        "Step 4 of 4: B: 1 left",
        "B: 1 left",
    )
    assert page.inner_text("h1") == "Solution"


def test_pulling_apart_follows_the_moves(visit):
    page, path = visit(maze()), []
    for value in range(0, 1001, 100):
        page.locator("#apart").fill(str(value))
        path.append(page.evaluate("pulledPieces()[1].offset"))
    assert all(right == 1 or not front for _, front, right in path)
    assert all(front == 1 or not up for up, front, _ in path)
    assert path[-1][0] > 2


def test_a_piece_on_its_way_stays_on_the_canvas(visit):
    page = visit(TOWER)
    page.evaluate("() => { state.step = 2.001; draw(); }")
    assert patches(page)["C"][1] > 10


def test_copies_have_names_of_their_own(visit):
    page = visit(Picture({(0, 0, k): Cell("L", piece=k) for k in range(2)}))
    assert page.locator("#pieces button").all_inner_texts() == ["L#1", "L#2"]


def test_on_a_phone_next_stays_put_and_a_wide_map_says_that_it_scrolls(visit):
    page = visit(*[Picture.from_rows(["AB" * 40])] * 12)
    page.set_viewport_size({"width": 390, "height": 844})
    places = set()
    for _ in range(11):
        page.click("#next")
        places.add(str(page.locator("#next").bounding_box()))
    assert (len(places), page.locator("section:visible .scrolls").count()) == (1, 1)
