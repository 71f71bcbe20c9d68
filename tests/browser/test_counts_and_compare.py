import numpy as np
import pandas as pd
from playwright.sync_api import expect
from scipy.special import expit

from periolens.regression.counts.diet import simulate_diet_study
from tests.browser.harness import open_tab, see


def upload(scope, frame):
    file = {
        "name": "study.csv",
        "mimeType": "text/csv",
        "buffer": frame.to_csv(index=False).encode(),
    }
    scope.locator("input[type=file]").set_input_files(file)


def test_the_question_picks_the_model_and_the_words(server, page):
    means = simulate_diet_study().groupby("diet").dmft.mean()
    page.goto(f"{server.url}/counts")
    see(page, f"Across everyone, mean dmft is {means.sugary / means.normal:.2f} times as high")
    see(page, "Simulated: Preisser's fictional diet study. Marginalised")
    page.get_by_text("A trial with its analysis fixed in advance").click()
    see(page, "Negative binomial model of 2,000 observations, with robust")
    page.get_by_text("How much caries among those susceptible").click()
    see(page, "In the susceptible class only")
    open_tab(page, "Does it fit?", "expected by the model")
    page.get_by_text("Set all seven models side by side").click()
    see(page, "Lower AIC and BIC")
    open_tab(page, "Coefficients", "not of the overall mean")
    open_tab(page, "One distribution, three readings", "× 6.20")


def test_an_uploaded_table_is_fitted_and_its_names_stay_text(server, page):
    page.goto(f"{server.url}/counts")
    page.get_by_text("Your table").click()
    see(page, "Add a table that has")
    study = simulate_diet_study(200).rename(columns={"diet": "*usual* diet"})
    study["patient"] = study.index // 2
    upload(page, study.replace("sugary", "![x](x.png) it's"))
    see(page, "*usual* diet: normal against ![x](x.png) it's")
    see(page, f"{len(study) // 2} clusters, by patient")
    expect(page.get_by_role("button", name="Start again")).to_have_count(0)
    open_tab(page, "Predict", "New rows")
    upload(page.get_by_role("tabpanel", name="Predict"), pd.DataFrame({"*usual* diet": ["vegan"]}))
    see(page, "'vegan' is a category that the model has not seen")


def test_predictors_are_compared_and_checked_on_a_second_file(server, page):
    random = np.random.default_rng(0)
    sugar = random.normal(size=300).round(2)
    study = pd.DataFrame({"caries": random.random(300) < expit(2 * sugar), "sugar": sugar})
    study["caries"] = study.caries.map({True: "decayed", False: "sound"})
    page.goto(f"{server.url}/compare")
    page.get_by_text("Your table").click()
    upload(page, study[:150])
    page.get_by_text("decayed", exact=True).click()
    page.get_by_text("Add curves, bagging and boosting").click()
    see(page, "then press Compare")
    page.get_by_role("button", name="Compare", exact=True).click()
    expect(page.get_by_text("has the highest AUC")).to_be_visible(timeout=240_000)
    page.get_by_role("tab", name="Pitfalls").click()
    see(page, "No predictor gives the outcome away")
    open_tab(page, "Whom to treat", "If we can treat 30% as high risk")
    page.get_by_role("slider").press("ArrowRight")
    see(page, "If we can treat 31% as high risk")
    open_tab(page, "Odds ratios and tree", "Group 1")
    open_tab(page, "By fifth of risk", "Fifth of predicted risk")
    open_tab(page, "Second file", "not refitted")
    upload(page.get_by_role("tabpanel"), study[150:])
    see(page, "On the second file")
    open_tab(page, "Scores", "With 95% intervals")
    open_tab(page, "Second file", "On the second file")
    see(page, "1 − specificity")
