import pytest

from tewa.core.errors import InputError
from tewa.core.tracks.annotations import (
    Annotation,
    annotate,
    read_annotations,
    side_annotations,
    sides,
)

START = 1_600_000_000


@pytest.fixture
def tracks(imported):
    rows = [
        f"{START + t},{track},0,0,light,{track}-air,{'Red' if track == 'B' and t else 'Blue'}\n"
        for track in "AB"
        for t in (0, 10, 20)
    ]
    return imported("time,track,x_m,y_m,type,label,side\n" + "".join(rows)).tracks


def test_annotations_hold_from_their_start_over_what_the_file_says(tracks):
    reports = annotate(
        tracks,
        [
            Annotation("A", "type", None, START + 20),
            Annotation("A", "type", "Fighter:3|bomber:1", START + 10),
            Annotation("B", "jamming", "no"),
            Annotation("B", "jamming", True),
            Annotation("B", "truth", 1, START + 5),
            Annotation("elsewhere", "raid_size", 2),
        ],
    ).reports
    assert reports["type"].to_list() == ["light", "fighter:0.75|bomber:0.25", None] + ["light"] * 3
    assert reports["jamming"].to_list() == [None] * 3 + [True] * 3
    assert reports["truth"].to_list() == [None] * 4 + [1, 1]
    assert tracks.reports["type"].to_list() == ["light"] * 6


def test_sides_become_identities_from_when_a_target_joins_them(tracks):
    assert sides(tracks) == {"Blue": ["A", "B"], "Red": ["B"]}
    for identities, blue in (({"Blue": "friend"}, "friend"), ({}, None)):
        annotations = side_annotations(tracks, identities | {"Red": "hostile"})
        assert annotate(tracks, annotations).reports["identity"].to_list() == (
            [blue] * 4 + ["hostile"] * 2
        )
    left = annotate(tracks, side_annotations(tracks, {"Blue": "friend"}))
    assert left.reports["identity"].to_list() == ["friend"] * 4 + [None] * 2
    with pytest.raises(InputError, match="no side 'Green'"):
        side_annotations(tracks, {"Green": "friend"})


@pytest.mark.parametrize("start", ["10", "2020-09-13 12:26:50", "12:26:50", str(START + 10)])
def test_a_table_names_targets_by_id_or_label(tracks, saved, start):
    path = saved(f"Track;From;Identity;Type\nA;;Hostile;\nb-AIR;{start};;unknown\n")
    assert set(read_annotations(path, tracks)) == {
        Annotation("A", "identity", "hostile"),
        Annotation("B", "type", None, START + 10),
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("track,identity\nC,friend\n", "line 2, column 'track': no targets are called 'C'"),
        ("track,identity\nA,nice\n", "line 2, column 'identity': 'nice' is not one of"),
        ("track,identity\nA,friend\nA,hostile\n", "line 3.*an earlier row"),
        ("track,colour\nA,red\n", "it needs one column track"),
        ("track,identity,jaming\nA,friend,yes\n", "column 'jaming'"),
        ("track,start,truth\nA,soon,1\n", "line 2, column 'start': 'soon' is not a time"),
    ],
)
def test_a_bad_table_is_refused_whole(tracks, saved, text, message):
    with pytest.raises(InputError, match=message):
        read_annotations(saved(text), tracks)


def test_a_start_as_a_time_of_day_and_one_that_may_not_be(tracks, saved):
    found = read_annotations(saved("track,start,iff\nA,122650Z,yes\n"), tracks)
    assert [each.start for each in found] == [START + 10]
    with pytest.raises(InputError, match="hh:mm:ss or as seconds"):
        read_annotations(saved("track,start,iff\nA,00:10,yes\n"), tracks)


def test_a_target_is_found_however_its_accents_are_stored(imported, saved):
    tracks = imported("time,track,x_m,y_m\n0,B\u00e4r,0,0\n").tracks
    (found,) = read_annotations(saved("track,identity\nBa\u0308r,friend\n", "notes.csv"), tracks)
    assert found.track == "B\u00e4r"
