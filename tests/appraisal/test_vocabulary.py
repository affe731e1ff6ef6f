import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from acres_db.vocabulary import (
    class_members,
    comparator_kind,
    drug_classes,
    find_concepts,
    is_patient_oriented,
    normalise,
    outcome_polarity,
    section_category,
    synonyms,
    treatment_agents,
    word_class,
)
from acres_db.vocabulary.classes import class_table
from acres_db.vocabulary.files import listed, read_table
from acres_db.vocabulary.spelling import key


@pytest.mark.parametrize(
    ("kind", "name", "wordings"),
    [
        ("outcome", "myocardial infarction", ["MI", "Myocardial Infarctions", "heart attack", "incidence of MI"]),
        ("outcome", "mortality", ["death", "Deaths from any cause", "all-cause mortality", "mortality rate", "died"]),
        ("outcome", "cardiovascular mortality", ["cardiovascular death", "death from cardiovascular causes"]),
        ("outcome", "mortality or stroke", ["stroke or death", "death or stroke", "composite of death or stroke"]),
        ("outcome", "major bleeding", ["Major haemorrhage", "major bleeds", "major bleeding events"]),
        ("outcome", "major adverse cardiac event", ["major adverse cardiac events (MACE)"]),
        ("outcome", "hba1c", ["glycated haemoglobin (HbA1c)", "HbA1c"]),
        ("outcome", "progression-free survival", ["PFS", "Progression free survival"]),
        ("outcome", "diarrhea", ["diarrhoea"]),
        ("outcome", "heart rate", ["Heart rate"]),
        ("condition", "type 2 diabetes", ["Diabetes Mellitus, Type 2", "type 2 diabetic patients", "T2DM"]),
        ("condition", "crohn disease", ["Crohn's disease", "patients with Crohn’s disease"]),
        ("condition", "preeclampsia", ["pre-eclampsia"]),
        ("treatment", "beta-blocker", ["beta-blockers", "β-blocker therapy", "Adrenergic beta-Antagonists"]),
        ("treatment", "bisoprolol 10 mg", ["10mg of bisoprolol", "Bisoprolol 10 mg group", "bisoprolol 10 mg (n=52)"]),
        ("treatment", "atorvastatin", ["Lipitor"]),
        ("treatment", "acetaminophen", ["paracetamol"]),
        ("treatment", "aspirin plus clopidogrel", ["aspirin + clopidogrel"]),
    ],
)
def test_wordings_of_one_thing_get_one_name(kind, name, wordings):
    assert {normalise(wording, kind) for wording in [*wordings, name]} == {name}


@pytest.mark.parametrize(
    ("kind", "wordings"),
    [
        ("outcome", ["death", "cardiovascular death", "cardiac death", "sudden death", "stroke or death", "survival"]),
        ("outcome", ["bleeding", "major bleeding", "minor bleeding", "intracranial haemorrhage", "fatal bleeding"]),
        ("outcome", ["stroke", "nonfatal stroke", "fatal stroke", "ischaemic stroke"]),
        ("outcome", ["nausea", "vomiting", "nausea or vomiting", "nausea and vomiting"]),
        ("outcome", ["HbA1c < 7%", "HbA1c > 7%", "HbA1c < 6.5%"]),
        ("outcome", ["akathisia", "restlessness", "psychomotor agitation"]),
        ("treatment", ["warfarin 1 mg", "warfarin 1.25 mg", "warfarin 125 mg", "warfarin 1-25 mg", "warfarin"]),
        ("treatment", ["omeprazole once daily", "omeprazole twice daily", "intravenous omeprazole", "esomeprazole"]),
        ("treatment", ["chemotherapy (FOLFOX)", "chemotherapy (FOLFIRI)", "no chemotherapy"]),
        ("condition", ["type 1 diabetes", "type 2 diabetes", "gestational diabetes", "diabetes"]),
    ],
)
def test_different_things_keep_different_names(kind, wordings):
    assert len({normalise(wording, kind) for wording in wordings}) == len(wordings)


def test_parts_that_share_a_noun_keep_their_order():
    assert normalise("minor or fatal strokes", "outcome") == "minor or fatal stroke"


def test_an_abstracts_own_abbreviation_wins():
    assert normalise("MI", "outcome", {"MI": "mitral insufficiency"}) == "mitral insufficiency"
    assert normalise("MI", "treatment") == "mi"


@pytest.mark.parametrize(
    ("treatment", "expected"),
    [
        ("bisoprolol 10 mg", "beta-blocker"),
        ("carvedilol", "beta-blocker"),
        ("Metoprolol CR/XL", "antihypertensive"),
        ("pantoprazole", "proton pump inhibitor"),
        ("sotagliflozin", "sglt2 inhibitor"),
        ("insulin glargine", "insulin"),
        ("sacubitril-valsartan", "angiotensin receptor blocker"),
        ("ceftriaxone", "antibiotic"),
        ("Prozac", "ssri"),
        ("infliximab", "tnf inhibitor"),
        ("infliximab", "monoclonal antibody"),
    ],
)
def test_drug_class(treatment, expected):
    assert expected in drug_classes(treatment)


@pytest.mark.parametrize(
    ("treatment", "wrong"),
    [
        ("aripiprazole", "proton pump inhibitor"),
        ("stanozolol", "beta-blocker"),
        ("nystatin", "statin"),
        ("amantadine", "antihistamine"),
        ("heparin", "low-molecular-weight heparin"),
        ("no aspirin", "antiplatelet"),
        ("aspirin placebo", "antiplatelet"),
        ("steroid-free regimen", "corticosteroid"),
    ],
)
def test_lookalikes_stay_out_of_a_class(treatment, wrong):
    assert wrong not in drug_classes(treatment)


def test_a_code_name_takes_the_class_heading_that_no_other_drug_explains():
    mesh = ["Angiotensin Receptor Antagonists", "Enalapril", "Angiotensin-Converting Enzyme Inhibitors", "Humans"]
    assert drug_classes("XQ-40417", mesh)[0] == "angiotensin receptor blocker"
    assert drug_classes("placebo", mesh) == ()
    assert drug_classes("XQ-40417", [*mesh, "Calcium Channel Blockers"]) == ()


def test_agents_have_no_dose_route_or_salt():
    assert treatment_agents("oral losartan potassium 50 mg plus the diuretic indapamide") == ("losartan", "indapamide")
    assert treatment_agents("supervised walking") == ()


def test_class_members():
    assert {"bisoprolol", "labetalol"} <= set(class_members("beta-blocker")) <= set(class_members("antihypertensive"))


def test_the_tables_are_consistent():
    classes = {name: row for name, row in class_table().items() if name != "unclassified"}
    assert {broader for row in classes.values() for broader in row.within} <= classes.keys()
    assert [name for name in classes if normalise(name, "treatment") != name] == []
    members = {member for row in classes.values() for member in row.members}
    assert sorted(member for member in members if not drug_classes(member)) == []
    names = {}
    for table in read_table("synonyms.toml").values():
        for name, others in table.items():
            for phrase in (name, *listed(others)):
                assert names.setdefault(key(phrase), name) == name


def test_concepts_are_found_with_their_places():
    question = "Do beta-blockers prevent a second heart attack after bypass surgery of the coronary arteries?"
    found = [(concept.name, concept.kind, question[concept.start : concept.end]) for concept in find_concepts(question)]
    assert found[:2] == [
        ("beta-blocker", "drug", "beta-blockers"),
        ("myocardial infarction", "disease", "heart attack"),
    ]


def test_synonyms():
    assert {"myocardial infarction", "mi"} <= set(synonyms("heart attack"))
    assert synonyms("zzyzx") == ()


def test_word_classes():
    words = ["Warfarin", "psoriasis", "infections", "appendicectomy", "balance", "placebo"]
    assert [word_class(word) for word in words] == ["drug", "disease", "disease", "procedure", None, None]


@pytest.mark.parametrize(
    ("kind", "groups"),
    [
        ("placebo", ["matching placebo", "sham acupuncture", "normal saline", "placebo plus methotrexate"]),
        ("usual care", ["usual care", "standard medical therapy", "no treatment", "waiting list", "control group"]),
        ("active", ["warfarin", "standard-dose heparin therapy", "open repair", "rate control", "hypertonic saline"]),
    ],
)
def test_comparator_kind(kind, groups):
    assert [group for group in groups if comparator_kind(group) != kind] == []


def test_section_category():
    labels = ["Interpretation", "MAIN OUTCOME MEASURES", "Findings:", "KEY RESULTS IN BRIEF", "ZZYZX", None]
    assert list(map(section_category, labels)) == ["CONCLUSIONS", "METHODS", "RESULTS", "RESULTS", None, None]


@pytest.mark.parametrize(
    ("polarity", "outcomes"),
    [
        ("bad", ["death", "pain", "treatment failure", "no pain relief", "LDL cholesterol", "pregnancy loss"]),
        ("good", ["survival", "pain relief", "relapse-free survival", "no vomiting", "quality of life", "HbA1c <7%"]),
        ("unknown", ["serum sodium", ""]),
    ],
)
def test_outcome_polarity(polarity, outcomes):
    assert [outcome for outcome in outcomes if outcome_polarity(outcome) != polarity] == []


def test_orientation():
    assert all(map(is_patient_oriented, ["mortality", "hip fracture", "headache", "pressure ulcers", "cost"]))
    assert not any(map(is_patient_oriented, ["blood pressure", "H. pylori eradication", "bone density", "ferritin"]))


@given(st.text(max_size=60), st.sampled_from(["condition", "treatment", "outcome"]))
@settings(derandomize=True, deadline=None)
def test_any_text_gets_a_name(text, kind):
    assert normalise(text, kind) or not text.strip()
    assert all(text[concept.start : concept.end] for concept in find_concepts(text))
    assert comparator_kind(text) and outcome_polarity(text)
