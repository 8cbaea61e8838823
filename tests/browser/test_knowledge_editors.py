"""Each method's editor, and the parts that they share."""

import json
from copy import deepcopy
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.knowledge_pages import assert_accessible, button, open_draft, saved, settled
from tests.knowledge.support import network, threat_column
from tests.reference import reference

RULE_LIST = Path(__file__).parents[1] / "core/learning/example.json"
FIRST_CELL = "Threat = yes given Range = near, Jamming = no"


class Editor:
    """Each step waits for the page to settle, as a person would."""

    def __init__(self, server, page, **body):
        self.server, self.page = server, page
        self.url = open_draft(server, page, **body)
        self.before = server.api("viewer").get(self.url).json()["document"]

    def field(self, label):
        return self.page.locator("#sheet").get_by_label(label, exact=True)

    def type(self, label, value):
        self.field(label).fill(str(value))
        self.field(label).blur()
        settled(self.page)

    def choose(self, label, option):
        self.field(label).select_option(option)
        settled(self.page)

    def press(self, name, which=0):
        button(self.page, name).nth(which).click()
        settled(self.page)

    def paste(self, label, text):
        self.field(label).evaluate(
            """(cell, text) => {
                const clipboardData = new DataTransfer();
                clipboardData.setData("text/plain", text);
                cell.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
            }""",
            text,
        )
        settled(self.page)

    def save(self):
        expect(self.page.locator(".faults")).to_have_text("", timeout=1000)
        return saved(self.server, self.page, self.url)


@pytest.fixture
def edit(server, page, sign_in):
    sign_in("analyst")
    return lambda **body: Editor(server, page, **body)


def mei(editor):
    editor.press("Convert to fuzzy")
    expect(editor.page.get_by_text("Fuzzy tables")).to_be_visible()
    editor.press("Add row")
    editor.type("Name of state 3 of Type", "drone")
    editor.choose("Add to Type, row 3", "drone")
    editor.type("high of Type = drone", 0.25)
    state = editor.save()["factors"][0]["states"][2]
    assert (state["name"], state["levels"], state["row"]) == ("drone", ["drone"], [1, 1, 0.25])


def mamdani(editor):
    first = editor.before["inputs"][0]
    editor.type(f"Name of term 1 of {first['name']}", "skimming")
    editor.choose(f"Shape of {first['name']} skimming", "gaussian")
    editor.type(f"centre of {first['name']} skimming", 120)
    editor.press("Add rule")
    expect(editor.page.locator(".curve").first).to_contain_text("skimming")
    document = editor.save()
    assert document["inputs"][0]["terms"][0]["parameters"][0] == 120
    assert document["rules"][0]["when"][0]["term"] == "skimming"
    assert len(document["rules"]) == len(editor.before["rules"]) + 1


def points(editor):
    editor.type("Points of time to the defended area, row 1", 77)
    editor.type("Weight of Priority weight, point 1", "12%")
    document = editor.save()
    assert (document["parameters"][0]["rules"][0]["points"], document["priority_weight"][0][1]) == (
        77,
        0.12,
    )


def templates(editor):
    names = [template["name"] for template in editor.before["templates"]]
    editor.type(f"Name of template {names.index('combat') + 1}", "fast jet")
    editor.type("Baseline rating of fast jet", 2.5)
    editor.press(f"Move cue: {editor.before['cues'][0]['name']} down")
    document = editor.save()
    assert document["templates"][names.index("combat")]["rating"] == 2.5
    assert document["cues"][1]["name"] == editor.before["cues"][0]["name"]
    assert any("fast jet" in rule["templates"] for cue in document["cues"] for rule in cue["rules"])


def capability_intent(editor):
    editor.type("Weapon range (m) of fighter", "55 000")
    editor.paste("Weapon range (m) of airliner", "2 500\n\n9 000\n")
    expect(editor.field("Weapon range (m) of light")).to_have_attribute("aria-invalid", "true")
    editor.type("Weapon range (m) of light", 100)
    editor.press("Add point")
    document = editor.save()
    assert {each["type"]: each["weapon_range_m"] for each in document["platforms"]}[
        "fighter"
    ] == 55000
    assert [each["weapon_range_m"] for each in document["platforms"][:3]] == [2500, 100, 9000]
    assert len(document["reach"]["curve"]) == len(editor.before["reach"]["curve"]) + 1


def evidential(editor):
    editor.type("State 2 of Threat", "certainly")
    editor.type(f"Name of variable {len(editor.before['variables'])}", "Danger")
    editor.type("Confidence of rule 1, conclusion 1", 0.33)
    document = editor.save()
    assert document["threat"] == {"variable": "Danger", "states": ["certainly"]}
    assert document["rules"][0]["then"][0]["confidence"] == 0.33


def ensemble(editor):
    editor.choose("Member 1", "standard: Standard")
    editor.type("Weight of standard", 4)
    member = editor.save()["members"][0]
    assert (member["weight"], member["document"]["slug"]) == (4, "standard")


def rules(editor):
    editor.press("Add rule")
    last = len(editor.before["rules"]) + 1
    editor.choose(f"Feature of rule {last}, condition 1", "identity")
    editor.choose(f"Value of rule {last}, condition 1", "hostile")
    editor.type(f"Probability of rule {last}", 0.9)
    rule = editor.save()["rules"][-1]
    assert rule["when"] == [{"feature": "identity", "test": "is", "value": "hostile"}]
    assert rule["probability"] == 0.9


def bayes(editor):
    editor.press("About and stabiliser")
    editor.type("Seconds to fall from 1 to 0", 45)
    editor.press("Model")
    assert editor.save() == editor.before | {"stabiliser": {"release_s": 45}}


SHIPPED = {
    "standard": bayes,
    "mei-bayes": mei,
    "liang": mamdani,
    "runqvist": points,
    "liebhaber": templates,
    "okello-thoms": capability_intent,
    "benavoli": evidential,
    "ensemble": ensemble,
}


@pytest.mark.parametrize("slug", [*SHIPPED, "learned"])
def test_every_editor_edits_saves_and_shows_read_only(edit, page, sign_in, slug):
    if slug in SHIPPED:
        SHIPPED[slug](edit(knowledge_base=slug))
    else:
        rules(edit(document=json.loads(RULE_LIST.read_text()) | {"slug": "learned-by-hand"}))
    assert_accessible(page)
    address, cells = page.url, page.locator("#sheet .number").count()
    sign_in("viewer")
    page.goto(address)
    settled(page)
    expect(page.locator("#sheet .number")).to_have_count(cells)
    expect(page.locator("#sheet").locator("input, textarea, .tool")).to_have_count(0)


def test_keyboard_paste_sums_normalise_and_undo(edit, page):
    editor = edit(document=network("grid"))
    editor.field(FIRST_CELL).focus()
    for key in ("Enter", "ArrowDown", "ArrowRight", "ArrowUp"):
        page.keyboard.press(key)
    expect(editor.field("Threat = no given Range = near, Jamming = yes")).to_be_focused()

    editor.paste(FIRST_CELL, "1\t2\t3\n4\t5\t6\n")
    expect(page.get_by_text("Nothing was pasted")).to_be_visible()
    editor.paste(FIRST_CELL, "Range\tJamming\tyes\tno\r\nnear\tno\t3\t1\r\nnear\tyes\t0,8\t20%\r\n")
    expect(page.locator(".sum")).to_have_text(["4 ≠ 1", "1", "1", "1"])
    editor.press("Normalise")
    assert threat_column(editor.save()) == [0.75, 0.8, 0.1, 0.4]
    editor.press("Undo")
    editor.press("Undo")
    assert editor.save() == editor.before


def test_a_fault_marks_its_cell_and_all_that_was_typed_is_kept(edit, page):
    editor = edit(document=network("faults"))
    editor.type(FIRST_CELL, "1,500")
    editor.type("Threat = no given Range = far, Jamming = no", "-1")
    expect(page.locator("[aria-invalid=true]")).to_have_count(2)
    expect(page.locator(".faults")).to_contain_text("type 1500 or 1.500")
    saved(editor.server, page, editor.url)
    page.reload()
    editor.choose("Go to node", "Range")
    editor.press("Threat › Range = near, Jamming = no › yes")
    expect(editor.field(FIRST_CELL)).to_be_focused()
    expect(editor.field(FIRST_CELL)).to_have_value("1,500")
    assert_accessible(page)

    editor.type(FIRST_CELL, "0.7")
    editor.type("Threat = no given Range = far, Jamming = no", "0.9")
    expect(page.locator("tr.at-fault")).to_contain_text("1.1 ≠ 1")
    editor.type(FIRST_CELL, "0.6")
    editor.choose("Go to node", "Range")
    editor.choose("Add to parents", "Threat")
    expect(page.locator(".faults")).to_contain_text("cycle")
    editor.press("Remove Threat from parents")
    assert editor.save() == editor.before


@pytest.mark.parametrize(
    ("slug", "label", "metres"),
    [
        ("liang", "End of Altitude", 0.3048),
        ("liebhaber", "At least (kt) of Speed, row 1", 1852 / 3600),
        ("okello-thoms", "Weapon range (NM) of fighter", 1852),
    ],
)
def test_aviation_units_are_shown_and_typed_but_si_is_stored(edit, page, slug, label, metres):
    editor = edit(knowledge_base=slug)
    editor.page.get_by_role("button", name="Aviation").click()
    *steps, last = json.loads(editor.field(label).get_attribute("data-path"))
    expected = deepcopy(editor.before)
    holder = reduce(getitem, steps, expected)
    shown = float(editor.field(label).input_value())
    assert shown == pytest.approx(holder[last] / metres, rel=1e-4)
    editor.type(label, round(shown) + 1)
    holder[last] = pytest.approx((round(shown) + 1) * metres)
    assert editor.save() == expected


def test_boundaries_pasted_and_cases_tried_follow_the_units(edit, page):
    editor = edit(document=network("knots"))
    page.get_by_label("distance (m)").fill("18520")
    page.get_by_role("button", name="Aviation").click()
    tried = page.locator("#try").get_by_label("distance (NM)")
    expect(tried).to_have_value("10")
    editor.choose("Go to node", "Range")
    editor.field("Soft boundaries").check()
    settled(page)
    editor.paste("From, far", "20\t1")
    tried.fill("21")
    expect(page.locator(".try-result")).to_contain_text("distance (far)")
    tried.fill("19")
    expect(page.locator(".try-result")).to_contain_text("distance (near)")
    binding = editor.save()["nodes"][0]["binding"]
    assert (binding["boundaries"], binding["overlaps"]) == ([37_040], [1_852])


def test_structure_edits_keep_the_tables(edit, page):
    editor = edit(document=network("structure"))
    prior = page.locator(".threat-value").text_content()
    editor.choose("Go to node", "Range")
    editor.type("Name of the node", "<i>Distance</i>")
    editor.press("Add state")
    editor.type("From, state 1", 80000)
    editor.choose("Go to node", "Jamming")
    editor.press("Move state: no down")
    # The click that leaves the name must still reach its button.
    editor.field("Name of state 1").fill("on")
    editor.press("Add node")
    editor.choose("Go to node", "Threat")
    editor.choose("Add to parents", "Node 1")
    expect(page.locator(".threat-value")).to_have_text(prior)
    expect(page.locator(".node i")).to_have_count(0)

    editor.choose("Go to node", "Node 1")
    editor.press("Remove node")
    nodes = editor.save()["nodes"]
    assert nodes[2]["parents"] == ["<i>Distance</i>", "Jamming"]
    assert threat_column({"nodes": nodes}) == [0.9, 0.6, 0.4, 0.1, 0.65, 0.35]
    assert nodes[1]["binding"]["levels"] == {"yes": "on"}

    editor.choose("Go to node", "<i>Distance</i>")
    editor.press("Remove state: near")
    nodes = editor.save()["nodes"]
    assert (nodes[0]["table"], nodes[0]["binding"]["boundaries"]) == ([[1, 0]], [80000])
    assert threat_column({"nodes": nodes}) == [0.4, 0.1, 0.65, 0.35]


def test_a_tried_case_is_kept_as_a_check_and_a_table_is_loaded(edit, page, tmp_path):
    editor = edit(document=network("kept"))
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    download.value.save_as(tmp_path / "threat.csv")

    page.get_by_label("distance (m)").fill("100")
    expect(page.locator(".threat-value")).to_have_text("0.630")
    page.get_by_text("Keep as a check").click()
    page.get_by_label("What the check shows").fill("Near is medium")
    editor.press("Keep this case")
    editor.paste(FIRST_CELL, "0.9, 0.1")
    expect(page.locator("#standing")).to_contain_text("1 check fails")

    page.locator("#sheet [type=file]").set_input_files(tmp_path / "threat.csv")
    expect(editor.field(FIRST_CELL)).to_have_value("0.6")
    page.get_by_role("button", name="Saved checks").click()
    expect(page.get_by_text("Passes")).to_have_count(2)
    assert_accessible(page)
    check = {"name": "Near is medium", "inputs": {"distance_m": 100}, "expect": ["medium"]}
    assert editor.save()["checks"][-1] == check


def test_a_network_of_70_nodes_is_usable(server, edit, page):
    with reference("networks/hepar2.bif").open("rb") as file:
        imported = server.api("analyst").post("/api/knowledge-drafts/import/", files={"file": file})
    editor = edit(document=imported.json()["document"])
    editor.press("Whole network")
    boxes = page.locator(".node").evaluate_all("nodes => nodes.map(n => n.getBoundingClientRect())")
    assert len(boxes) == 70
    assert not any(overlap(a, b) for index, a in enumerate(boxes) for b in boxes[:index])
    expect(page.locator("[data-node=Cirrhosis]")).to_contain_text("absent0.92")

    page.locator("[data-node=ggtp]").click()
    expect(page.locator("input.number")).to_have_count(96 * 4)
    label = page.locator("input.number").nth(380).get_attribute("aria-label")
    editor.paste(label, "0.1\t0.2\t0.3\t0.4")
    [node] = [node for node in editor.save()["nodes"] if node["name"] == "ggtp"]
    assert node["table"][-1] == [0.1, 0.2, 0.3, 0.4]


def overlap(a, b):
    return all(
        a[start] < b[end] and b[start] < a[end]
        for start, end in (("left", "right"), ("top", "bottom"))
    )


def test_a_long_number_is_shown_whole(server, page, sign_in):
    sign_in("analyst")
    open_draft(server, page, knowledge_base="johansson-falkman")
    cell = page.locator("table input.number").first
    cell.fill("0.000001234567")
    assert cell.evaluate("input => input.scrollWidth <= input.clientWidth")
