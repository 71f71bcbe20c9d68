"""Links, files, the summary of results, and the printed set."""

import json
import re
from collections import Counter
from dataclasses import replace

import pytest
import typst
from hypothesis import given, settings
from hypothesis import strategies as st

from periolens.errors import InputError
from periolens.formats.exams import read_exams
from periolens.profiles.classes import LETTERS
from periolens.profiles.simulate import simulate
from periolens.report.teaching import cases_pdf, key_pdf
from periolens.teaching import files
from periolens.teaching.files import Reader, Results, TeachingFile
from periolens.teaching.links import open_token, token_in, token_of
from periolens.teaching.practice import Response, confusions
from periolens.teaching.sets import CaseSet, Recipe, set_from, simulated_set
from periolens.teaching.summary import hardest_cases, marked, student_scores
from periolens.teaching.tasks import TASKS

RECIPE = Recipe("ppc", ("F", "A"), "clear", 2, seed=5)


def recipe_for(task, n_cases=3):
    return Recipe(task, tuple(TASKS[task].topics), n_cases=n_cases, seed=2, gives_feedback=False)


def classes(case_set):
    return [case.questions[0].key[0] for case in case_set.cases]


def read(saved):
    text = saved if isinstance(saved, str) else json.dumps(saved)
    return Reader().read(text.encode(), "ann.json")


def results(student, *answers, sure=2):
    return Results(student, student, tuple(Response((given,), sure) for given in answers))


@pytest.fixture(scope="module")
def clinic():
    exams = simulate(12, seed=1, workup=True)
    info = exams.info.drop(columns="simulated_class")
    info = info.assign(patient="Ada Secret", date="2024-05-06", street="Secret Lane", age=93.4)
    return replace(exams.with_findings(info=info, note="Secret note"), notices=("Secret.csv",))


@pytest.mark.parametrize("task", TASKS)
def test_a_link_gives_the_same_cases_with_nothing_remembered(task):
    made = simulated_set(recipe_for(task))
    link = f" https://school.example/practice?x=1&set={token_of(made).upper()} "
    simulated_set.cache_clear()
    again = open_token(token_in(link))
    assert again is not made
    assert (again.code, again.recipe, again.gives_feedback) == (made.code, made.recipe, False)
    assert again.keyed({}) == made.keyed({})


def test_a_set_deals_the_chosen_classes_evenly_from_clear_to_borderline():
    made = simulated_set(Recipe("ppc", ("B", "E"), n_cases=10))
    assert Counter(classes(made)) == {"B": 5, "E": 5}
    assert [len(case.questions[0].key) for case in made.cases] == [1] * 8 + [2] * 2


def test_no_part_of_a_link_follows_the_classes_chosen():
    tokens = [token_of(simulated_set(Recipe("ppc", ("G",), "clear", 1, seed))) for seed in range(6)]
    assert all(len(set(characters)) > 1 for characters in list(zip(*tokens, strict=True))[2:])


def test_every_slip_in_a_link_is_caught():
    token = token_of(simulated_set(RECIPE))
    slips = [token[:at] + "ab"[token[at] == "a"] + token[at + 1 :] for at in range(len(token))]
    for damaged in [*slips, *(token[:at] for at in range(len(token))), token + "a" * 8, "1-é"]:
        with pytest.raises(InputError, match="damaged or cut short"):
            open_token(damaged)
    with pytest.raises(InputError, match="newer version"):
        open_token("2" + token[1:])


@given(st.text(max_size=60))
def test_any_pasted_text_gets_a_message(text):
    with pytest.raises(InputError):
        open_token(token_in(text))


def test_a_link_from_another_model_says_so():
    other = simulated_set(replace(RECIPE, seed=6))
    with pytest.raises(InputError, match="another version of the model"):
        open_token(token_of(CaseSet(other.cases, True, RECIPE)))


@pytest.mark.parametrize("change", [{"topics": ()}, {"topics": ("H",)}, {"n_cases": 51}])
def test_a_recipe_is_checked(change):
    with pytest.raises(InputError):
        replace(RECIPE, **change)


@pytest.mark.parametrize("task", TASKS)
def test_own_cases_travel_without_names_dates_notes_or_answers(clinic, task):
    made = set_from(clinic, recipe_for(task))
    text = TeachingFile(made).to_json()
    assert not re.search("Secret|2024|key", text)
    again = read(text).case_set
    assert (again.code, again.keyed({})) == (made.code, made.keyed({}))
    assert {(case.origin, case.exam.number("age")[0]) for case in again.cases} == {
        ("From the lecturer's file", 90)
    }


def test_a_file_gives_each_mouth_once_and_keeps_the_label_of_simulated_ones():
    made = set_from(simulate(4, "F"), Recipe("ppc", LETTERS, n_cases=10))
    assert len({case.exam.status.tobytes() for case in made.cases}) == len(made.cases) == 4
    assert all(case.is_simulated for case in read(TeachingFile(made).to_json()).case_set.cases)
    with pytest.raises(InputError, match="no mouth of the kinds chosen"):
        set_from(simulate(4, "F"), Recipe("ppc", ("A",)))


def test_nhanes_mouths_are_classed_but_not_staged(shared):
    exams = read_exams(*(shared / f"data/nhanes/{n}_G.csv.xz" for n in ("OHXPER", "OHXDEN")))
    made = set_from(exams, Recipe("ppc", LETTERS, n_cases=7))
    assert sorted(classes(made)) == list(LETTERS)
    assert "plaque" in made.cases[0].facts()[0]
    assert read(TeachingFile(made).to_json()).case_set.code == made.code
    with pytest.raises(InputError, match="radiographic bone loss"):
        set_from(exams, recipe_for("stage"))


def test_the_summary_finds_the_hardest_case_and_follows_a_changed_key():
    made = simulated_set(RECIPE)
    first, second = classes(made)
    handed_in = [
        results("Ann", first),  # An early copy of the next.
        results("Ann", first, "D"),
        results("Bo", first, "D", sure=0),
        results("Cy", "B", second),
        results("Di", first),
    ]
    handed_in = [read(TeachingFile(made, results=each).to_json()).results for each in handed_in]
    students = marked(made, {}, handed_in)
    table = hardest_cases(students)
    assert table[["case", "answers", "certain_but_wrong"]].values.tolist() == [[2, 3, 1], [1, 4, 1]]
    assert table.share_right.tolist() == pytest.approx([1 / 3, 3 / 4])
    assert table.commonest_mistake[0] == "PPC-D Tooth Loss (2)"
    assert student_scores(students).right.tolist() == [1, 1, 1, 1]
    assert confusions(m for each in students for m in each.marks)[0].count == 2

    key = read(TeachingFile(made, key={(1, 0): ("D",)}).to_json()).key
    assert student_scores(marked(made, key, handed_in)).right.tolist() == [2, 2, 0, 1]


@pytest.mark.parametrize("order", [1, -1])
def test_no_name_is_lost_to_a_second_copy_and_namesakes_can_be_told_apart(order):
    made, one = simulated_set(RECIPE), (Response(("A",), 0),)
    copies = [("Ann", "a", 1), ("", "a", 2), ("Ann", "b", 1), ("Bo", "c", 2), ("Cy", "c", 2)]
    handed_in = [Results(name, sitting, one * n) for name, sitting, n in copies[::order]]
    table = student_scores(marked(made, {}, handed_in)).sort_values("file")
    assert table[["student", "cases"]].values.tolist() == [["Ann", 2], ["Ann", 1], ["Bo / Cy", 2]]
    assert table.file.tolist() == [f"results-{made.code}-{sitting}.json" for sitting in "abc"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "format version 2. Update Periolens"),
        ({"format": "other"}, "damaged"),
        ({"set": "1-abc"}, "link is damaged"),
        ({"responses": []}, "damaged"),
        ({"responses": [[["A"], 0]] * 3}, "damaged"),
        ({"responses": [[["H"], 0]]}, "damaged"),
        ({"responses": [[["A", "A"], 0]]}, "damaged"),
        ({"responses": [[["A"], 3]]}, "damaged"),
        ({"student": "\ud800"}, "damaged"),
        ({"student": "a" * 101}, "damaged"),
        ({"student": "a" * 2**21}, "over 2,097,152 bytes"),
        ({"key": [[-1, 0, ["A"]]]}, "damaged"),
        ({"key": [[0, 0, []]]}, "damaged"),
    ],
)
def test_a_damaged_file_is_named(change, message):
    good = json.loads(TeachingFile(simulated_set(RECIPE), results=results("Ann", "A")).to_json())
    with pytest.raises(InputError, match=f"^ann.json.*{message}"):
        read(good | change)


@pytest.mark.parametrize("text", ["", "[]", "null", "tooth,pd\n", "[" * 100_000])
def test_other_files_are_refused(text):
    with pytest.raises(InputError, match="not a set, a key or results"):
        read(text)


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 40) | st.floats() | st.sampled_from("AB1"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("chart"), inner),
    max_leaves=5,
)


@settings(deadline=None, max_examples=50, derandomize=True)
@given(st.data())
def test_a_file_with_any_part_replaced_is_refused_or_can_be_summarised(clinic, data):
    made = set_from(clinic[:1], recipe_for("tpc", 1))
    answered = Results("Ann", "1", (Response(("A",) * 3, 0),))
    saved = json.loads(TeachingFile(made, {(0, 0): ("B",)}, answered).to_json())
    part = data.draw(st.sampled_from([saved, saved["set"], saved["set"]["cases"][0]]))
    part[data.draw(st.sampled_from(sorted(part)))] = data.draw(JUNK)
    try:
        found = read(saved)
    except InputError:
        return
    assert len(hardest_cases(marked(found.case_set, found.key, [found.results]))) == 3


def test_a_set_is_built_once_for_all_its_files(clinic, monkeypatch):
    text, reader = TeachingFile(set_from(clinic, recipe_for("ppc"))).to_json().encode(), Reader()
    first = reader.read(text, "a.json")
    monkeypatch.setattr(files, "decode", None)
    assert reader.read(text, "b.json").case_set is first.case_set


@pytest.fixture
def sent(monkeypatch):
    """What Typst was last given to print."""
    compile_pdf, inputs = typst.compile, {}

    def spy(template, **options):
        inputs.update(options["sys_inputs"])
        return compile_pdf(template, ignore_system_fonts=True, **options)

    monkeypatch.setattr(typst, "compile", spy)
    return lambda: inputs["set"]


@pytest.mark.parametrize("task", TASKS)
def test_the_printed_set_has_a_page_a_case_and_the_key_is_apart(task, sent):
    made = simulated_set(recipe_for(task, 2))
    assert len(re.findall(rb"/MediaBox", cases_pdf(made, "fdi", "letter"))) == 2
    handout = json.loads(sent())
    assert [case["origin"] for case in handout["cases"]] == ["Simulated patient"] * 2
    assert "key" not in handout
    assert "third molars" not in handout["legend"]  # They count towards a class.

    question = made.cases[1].questions[0]
    other = next(each for each in question.options if each not in question.key)
    assert key_pdf(made, {(1, 0): (other,)}).startswith(b"%PDF")
    row = next(row for row in json.loads(sent())["key"] if row[0] == "2")
    assert row[2] == question.name(other)
    assert row[3] == f"Changed by the lecturer. Periolens gives {question.key_text()}."
