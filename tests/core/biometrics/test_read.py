import numpy as np
import pytest

from tests.core.biometrics.making import gallery, scores
from tests.reference import reference
from tewa.core.biometrics.profile import profile
from tewa.core.biometrics.read import read_scores
from tewa.core.biometrics.summary import summary_of
from tewa.core.errors import InputError

IDS = [f"{number:03}" for number in range(1, 11)]
MATRIX = (np.random.default_rng(0).random((10, 10)) + np.eye(10)).round(3)
CELLS = [(a, b, MATRIX[i, j]) for i, a in enumerate(IDS) for j, b in enumerate(IDS)]


def lines(form, header=""):
    return header + "".join(form.format(*cell) + "\n" for cell in CELLS)


def matrix(corner="", ids=IDS):
    rows = [[corner, *ids], *([name, *row] for name, row in zip(ids, MATRIX, strict=True))]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


@pytest.fixture
def read(tmp_path):
    def read(text, **answers):
        (tmp_path / "scores.txt").write_text(text)
        return read_scores(tmp_path / "scores.txt", answers=answers)

    return read


@pytest.mark.parametrize(
    ("name", "counts", "rate"),
    [
        ("scores_bob_dev_4col.txt", (26, 390, 520), pytest.approx(0.0670, abs=5e-5)),
        ("scores_bob_atnt_5col.txt", (20, 100, 1900), pytest.approx(0.0800, abs=5e-5)),
        ("scores_bssr1_face_c_matrix.csv", (517, 517, 266_772), pytest.approx(0.044, abs=0.001)),
    ],
)
def test_the_reference_files_give_their_counts_and_error_rates(name, counts, rate):
    summary = summary_of(profile(read_scores(reference(f"scores/{name}"))))
    comparisons = (summary[kind]["comparisons"] for kind in ("genuine", "impostor"))
    assert (summary["subjects"], *comparisons) == counts
    assert summary["equal_error_rate_with_failures"] == rate


@pytest.mark.parametrize(
    "text",
    [
        lines("{0} {1} a/b.png {2}"),
        lines("{0} model{0} {1} a/b.png {2}", "# bob\n"),
        lines("{0},{1},{2}"),
        lines("{0},{1},{2},good"),
        lines("{2};{1};{0}", "Score;Probe ID;Reference ID\n").replace(".", ","),
        lines("{1},x,{0},{2}", "probe_subject_id,probe_key,bio_ref_subject_id,score\n"),
        "".join(f"{a} {b} {score} {int(a == b)}\n" for a, b, score in CELLS),
        "".join(f"{a},{int(b)},{score}\n" for a, b, score in CELLS),
        matrix(),
        matrix("id"),
        matrix() + "Total" + ",5" * 10 + "\n",
        "".join(",".join(line.split(",")[::-1]) + "\n" for line in matrix("id").split()).replace(
            "id", "who"
        ),
        "Face matcher\n\n" + matrix().replace(",", "\t"),
    ],
    ids=range(13),
)
def test_every_layout_gives_the_same_scores(read, text):
    found = read(text)
    assert found.subjects == IDS
    assert len(found.similarity) == 100
    assert (MATRIX[found.reference, found.probe] == found.similarity).all()


def test_an_id_is_the_same_in_another_letter_case(read):
    assert read(lines("s{0},S{1},{2}")).genuine.sum() == 10


def test_a_matrix_without_ids_is_numbered_by_its_rows(read):
    found = read("".join(",".join(map(str, row)) + "\n" for row in MATRIX))
    assert (MATRIX[found.reference, found.probe] == found.similarity).all()
    assert found.subjects[-1] == "10"
    assert "has no ids" in found.notices[0]


def test_columns_with_other_names_are_asked_for(read):
    text = lines("{0},{1},{2}", "left,right,score\n")
    with pytest.raises(InputError, match=r"--reference-column.*--probe-column"):
        read(text)
    assert read(text, reference_column="left", probe_column="Right").subjects == IDS


@pytest.mark.parametrize("marker", ["-1", "NaN", "failed", "-9999", "9999"])
def test_failures_are_reported_and_not_scored(read, marker):
    found = read(lines("{0},{1},{2}") + f"001,001,{marker}\n001,002,{marker}\n002,003,{marker}\n")
    assert (found.failed, len(found.similarity)) == ((1, 2), 100)
    assert "3 comparisons" in found.notices[0]


def test_minus_one_is_a_score_among_others_near_it_unless_told_otherwise():
    cosines = gallery()
    cosines = cosines.with_columns((cosines["score"] / 3).tanh().scatter([2500], -1))
    assert scores(cosines).failed == (0, 0)
    assert scores(cosines, failure="-1").failed == (0, 1)
    marked = cosines.with_columns(cosines["score"].scatter(range(2500, 2600), -1))
    assert scores(marked).failed == (0, 100)
    assert scores(marked, failure="none").failed == (0, 0)


def test_a_top_similarity_is_no_failure(read):
    assert read(lines("{0},{1},{2}") + "001,001,9999\n").failed == (0, 0)


def test_distances_are_recognised_and_probes_from_outside_are_no_subjects(read):
    found = read(lines("{0},{1},-{2}") + "001,visitor,-0.2\n")
    assert found.is_distance
    assert found.subjects == IDS
    assert len(profile(found).table()) == 10


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (lines("{2}"), "no subject ids"),
        (lines("1 {2}"), "no subject ids"),
        (lines("1,{2}", "genuine,score\n"), "no subject ids"),
        (lines("{0},x{1},{2}"), "no genuine scores"),
        (lines("{0},{0},{2}"), "no impostor scores"),
        (lines("{0},{1},0.5"), "every score is the same"),
        ("a,a,1\na,b,0\nb,b,1\nb,a,0.1\n", "too few scores.*at least 8 subjects.*for 2"),
        (lines("{0},{1},{2}") + "001,,0.3\n", "line 101.*id is missing"),
        (lines("{0},{1},{2}") + "001,002,high\n", "line 101.*'high' is not a score"),
    ],
    ids=range(9),
)
def test_a_refusal_says_what_is_missing(read, text, message):
    with pytest.raises(InputError, match=f"scores.txt.*{message}"):
        read(text)
