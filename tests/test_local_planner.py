"""What the local planner reads, asks about, and owns up to. The questions are model-written."""

import pytest

import agentflow
from agentflow.catalog import load_catalog
from agentflow.inputs.discover import discover
from agentflow.planning.local import plan_locally
from make_data import make_example
from simulate import write_rows

COX = "Fit a Cox model in trial.csv for overall survival with "
CURVES = "Kaplan-Meier curves of os_months by arm in trial.csv. "
GENES = "counts.csv and sheet.csv: which genes change in "
CALL = "Call variants from data/reads against data/genome.fa. "


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    folder = make_example("variants", tmp_path_factory.mktemp("local")).parent
    header = "id,arm,age,sex,stage,ecog,os_months,os_event,pfs_months,pfs_event,cold_time"
    trial = (
        [
            f"p{n}",
            ["Placebo", "Drug"][n % 2],
            40 + n,
            "MF"[n // 2 % 2],
            ["I", "II", "III"][n % 3],
            n % 4,
            n + 1.5,
            n // 3 % 2,
            n + 0.5,
            n // 5 % 2,
            n * 1.1,
        ]
        for n in range(40)
    )
    write_rows(folder / "trial.csv", [header.split(","), *trial])
    write_rows(
        folder / "coded.csv",
        [
            ["time", "status", "sex", "cens"],
            *([n + 1, 1 + n % 2, 1 + n // 2 % 2, n // 4 % 2] for n in range(20)),
        ],
    )
    mice = (
        [
            f"m{n // 2}",
            ["pre", "post"][n % 2],
            ["WT", "KO"][n // 2 % 2],
            ["low", "mid", "high"][n % 3],
            20.5 + n,
            5.5 + n,
        ]
        for n in range(24)
    )
    write_rows(folder / "mice.csv", [["mouse", "visit", "genotype", "dose", "body_weight", "glucose"], *mice])
    sheet = [
        [f"s{n}", ["DMSO", "dex", "TNF"][n % 3], 1 + n // 3 % 3, f"d{n // 3}", "ab"[n % 2]] for n in range(18)
    ]
    write_rows(folder / "sheet.csv", [["sample", "condition", "batch", "donor", "kit"], *sheet])
    write_rows(
        folder / "counts.csv",
        [["gene", *(row[0] for row in sheet)], *([f"g{n}", *range(n, n + 18)] for n in range(30))],
    )

    def plan(question, **overrides):
        (folder / "q.txt").write_text(question)
        return plan_locally(discover(folder / "q.txt", []), load_catalog(), overrides)

    return plan


def settings(workflow):
    return {name: value for rule in workflow.rules for name, value in rule.settings.items()}


READ = {
    "Kaplan-Meier curves by sex in coded.csv, with status = 2 as the event.": {"event_values": ["2"]},
    "Paired t-test on glucose between the visits in mice.csv, pairing by mouse.": {"pair_by": "mouse"},
    "Test dex vs DMSO in counts.csv and sheet.csv, with kit as a covariate.": {
        "covariates": ["kit"],
        "level": "dex",
    },
    COX + "arm, age and sex.": {
        "time": "os_months",
        "event": "os_event",
        "covariates": ["arm", "age", "sex"],
        "baselines": {"arm": "Placebo"},
    },
    COX + "ecog as a factor and cold_time, stratified by sex.": {
        "covariates": ["ecog", "cold_time"],
        "scales": {"ecog": "category"},
        "strata": ["sex"],
    },
    "What is the hazard ratio of Placebo vs Drug for PFS in trial.csv, adjusting for age?": {
        "time": "pfs_months",
        "event": "pfs_event",
        "baselines": {"arm": "Drug"},
    },
    "File: trial.csv\n- time: os_months\n- event: os_event (0 = died)\n- covariates: age, stage": {
        "event_values": ["0"],
        "covariates": ["age", "stage"],
    },
    "coded.csv: status 1 = dead, 2 = censored; sex 1 = male, 2 = female. Cox model with sex, men versus women.": {
        "event_values": ["1"],
        "baselines": {"sex": "2"},
    },
    CURVES + "os_event = 1 means the patient survived.": {"event_values": ["0"], "censored_values": ["1"]},
    "Using trial.csv, give 1- and 3-year overall survival by stage, with 90% confidence intervals.": {
        "times": [12, 36],
        "group": "stage",
        "confidence": 0.9,
    },
    "Overall survival in trial.csv for stage II vs stage III.": {"groups": ["II", "III"], "baseline": "III"},
    "Do the knockouts have higher glucose than the wild types? See mice.csv.": {
        "measures": ["glucose"],
        "level": "KO",
        "baseline": "WT",
        "pair_by": None,
    },
    "Paired Wilcoxon test of body weight, post vs pre, in mice.csv. Use alpha = 0.01.": {
        "method": "rank_test",
        "pair_by": "mouse",
        "baseline": "pre",
        "alpha": 0.01,
    },
    "Student's t-test of glucose and body_weight in mice.csv, high vs low.": {
        "equal_variance": True,
        "level": "high",
        "baseline": "low",
        "measures": ["glucose", "body_weight"],
    },
    "t-test of glucose by genotype in mice.csv. The samples are not paired.": {
        "pair_by": None,
        "independent_rows": True,
    },
    GENES + "TNF vs dex, adjusted for batch, padj < 0.01?": {
        "level": "TNF",
        "baseline": "dex",
        "covariates": ["batch"],
        "fdr": 0.01,
    },
    GENES + "dex vs DMSO by at least 4-fold at 10% FDR? Show the top twenty.": {
        "min_log2_fold_change": 2,
        "fdr": 0.1,
        "top": 20,
    },
    GENES + "dex and TNF vs DMSO, paired by donor?": {
        "each": {"dex": {"level": "dex"}, "TNF": {"level": "TNF"}},
        "covariates": ["donor"],
    },
    CALL + "Keep only calls with QUAL >= 50. They are haploid amplicons.": {
        "min_qual": 50,
        "ploidy": 1,
        "mark": False,
    },
    CALL + "SNPs only, in chr1:10-900. Which are unique to father?": {
        "keep": "snps",
        "region": "chr1:10-900",
        "values": {"carrier": "father"},
    },
}


@pytest.mark.parametrize("question", READ)
def test_read(plan, question):
    workflow = plan(question)
    assert {name: settings(workflow)[name] for name in READ[question]} == READ[question]
    assert all(answer.by for answer in workflow.plan.answers)


ASKED = {
    "Kaplan-Meier curves by arm in trial.csv.": "time",
    "Kaplan-Meier curves by sex in coded.csv. The event is in status.": "event_values",
    "Kaplan-Meier curves by sex in coded.csv. The event is in cens.": "event_values",
    CURVES + "os_event is 0/1 = dead/alive.": "event_values",
    COX + "arm and ecog.": "scales.ecog",
    COX + "arm and smoking.": "covariates",
    COX + "arm * sex.": "covariates",
    COX + "arm, sex and whether the arm effect differs by sex.": "unread",
    COX + "arm. Don't adjust for age.": "unread",
    COX + "age in women.": "covariates",
    COX + "arm, using competing risks.": "covariates",
    CURVES + "Use only patients over 60.": "unread",
    CURVES + "Do it for stage III.": "unread",
    CURVES + "Patient p17 was enrolled by mistake.": "unread",
    "t-test of glucose per body_weight by genotype in mice.csv.": "measures",
    "t-test of glucose by dose in mice.csv.": "baseline",
    "One-sided t-test of glucose by genotype in mice.csv.": "alternative",
    "t-test and Mann-Whitney test of glucose by genotype in mice.csv.": "method",
    "t-test of glucose by genotype in mice.csv, taking body weight into account.": "measures",
    "counts.csv and sheet.csv: which genes differ between dex and TNF?": "baseline",
    GENES + "dex vs DMSO with p < 0.01?": "unread",
    GENES + "dex vs DMSO? Use edgeR.": "unread",
    GENES + "dex vs DMSO? Our cut-off is 0.001.": "unread",
    "t-test of glucose by genotype in mice.csv. KO serves, in our lab, as the comparator.": "unread",
    GENES + "dex vs DMSO? The same three kits were used in both conditions.": "covariates",
    CALL + "I have no use for indels.": "unread",
    CALL + "They are bacterial isolates.": "ploidy",
    CALL + "Require a depth of 10.": "unread",
    "Cluster the patients in trial.csv.": "recipe",
}


@pytest.mark.parametrize("question", ASKED)
def test_asked(plan, question):
    with pytest.raises(agentflow.DecisionNeeded) as needed:
        plan(question)
    assert ASKED[question] in [ask.name for ask in needed.value.asks]


def test_answers_settle_the_questions(plan):
    workflow = plan(COX + "arm and ecog.", **{"scales.ecog": "number", "confidence": "99%"})
    assert (settings(workflow)["scales"], settings(workflow)["confidence"]) == ({"ecog": "number"}, 0.99)
    with pytest.raises(agentflow.UsageError, match="Did you mean 'confidence'"):
        plan(COX + "arm.", confidance="0.9")


def test_a_negated_request_is_not_applied_when_skipped(plan):
    workflow = plan(COX + "arm. Don't adjust for age.", unread="skip")
    assert settings(workflow)["covariates"] == ["arm"]
    assert [answer.request for answer in workflow.plan.answers if not answer.by] == ["Don't adjust for age"]


def test_a_request_beyond_the_catalog_is_listed_as_not_covered(plan):
    workflow = plan(GENES + "dex vs DMSO? I'd like a volcano plot and a heatmap.")
    assert [answer.request for answer in workflow.plan.answers if not answer.by] == ["a heatmap"]


@pytest.mark.parametrize(
    "question",
    [
        "请用trial.csv做生存分析",
        "Bitte rechne mit trial.csv ein Cox-Modell für Alter und Geschlecht, ohne die Frauen.",
    ],
)
def test_other_languages_are_left_to_a_model(plan, question):
    with pytest.raises(agentflow.Refused, match="English"):
        plan(question)
