import re
from dataclasses import replace
from html import unescape

from periolens.assessment.headline import headline
from periolens.exam import Exams, Status
from periolens.profiles.model import shipped_person_model
from periolens_dashboard.ui.class_panel import panel_html
from tests.mouths import BLANK, mouth


def panel_text(exam, **options):
    return " ".join(unescape(re.sub("<[^>]+>", " ", panel_html(headline(exam, **options)))).split())


def test_the_panel_has_the_class_and_what_it_could_hide():
    text = panel_text(mouth(pd_mm={"3mb": 7, "14dl": 5}, cal_mm=BLANK))
    for expected in (
        "PPC-A Provisional Health",
        "pockets of up to 7 mm at teeth 3 and 14",
        "CDC/AAP at least moderate",
        "Deepest 7 mm at 3 MB 5 mm at 14 DL",
        "Runner-up PPC-",
        "Record recession at teeth",
        "G Severe Disease <1%",
        "Typical A",
        "168 of 168 sites probed on 28 teeth",
        "Not recorded: attachment loss, bleeding, plaque, gingival index and crowns",
        "Reconstructed model",
    ):
        assert expected in text
    assert text.count("%") == 7


def test_an_empty_chart_shows_no_number():
    text = panel_text(Exams.build([Status.UNEXAMINED] * 32))
    assert "No class yet" in text
    assert not re.search(r"\d", text)


def test_names_from_a_users_model_stay_text():
    model = replace(shipped_person_model(), name="<img src=x>", class_names=("<script>",) * 7)
    assert not re.search("<img|<script", panel_html(headline(mouth(), model=model)))
    assert "Model: <img src=x>" in panel_text(mouth(), model=model)
