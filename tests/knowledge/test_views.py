from tests.knowledge.support import NEAR_QUIET, with_row


def test_the_comparison_shows_both_values_and_names_as_text(pages, gate, publish):
    publish(with_row(gate.document, NEAR_QUIET, 0.65) | {"name": "<b>Gate</b>"})
    page = pages("auditor").get("/knowledge/bases/gate/compare/").text
    assert "Threat › Range = near, Jamming = no › yes" in page
    assert ">0.6<" in page and ">0.65<" in page
    assert "<b>" not in page


def test_a_tried_case_is_worded_in_the_chosen_units(api, loaded):
    asked = {"inputs": '{"distance_m": 18520}', "units": "aviation"}
    answer = api("viewer").get("/api/knowledge-bases/okello-thoms/versions/1/preview/", asked)
    assert "10.0\xa0NM" in answer.json()["explanation"]["sentence"]
