"""Whether more of an outcome is good or bad, and whether it is one that patients feel, from its name alone."""

import re
from functools import lru_cache
from typing import Literal

from acres_db.vocabulary.concepts import find_concepts
from acres_db.vocabulary.spelling import key


def _any(stems: str) -> re.Pattern[str]:
    """Matches a word that starts with one of the stems. An underscore is a space, and "$" the end of the word."""
    return re.compile(r"\b(?:" + "|".join(stems.split()).replace("_", " ").replace("$", r"\b") + ")")


Polarity = Literal["good", "bad", "unknown"]

_OPPOSITE: dict[Polarity, Polarity] = {"good": "bad", "bad": "good", "unknown": "unknown"}
_ASIDE = re.compile(r"\([^)]*\)|(?<=\w) (?:with no|without) (?:\w+ )?worsening.*|\bno[- ](?=reflow)")
_DENIAL = re.compile(r"(?:\w+ )?(?:no|not|without|zero|absence of|never) ")
_ABSENT = _any(r"free$ freedom avoid asymptomatic absent")
_FAILURE = _any(
    r"fail(?:ure|ed)_(?:of|to) (?:treatment|clinical|virologic\w*|therapeutic)_failure loss_of(?!_(?:body_)?weight)"
    r" lack_of poor$ inadequate incomplete unsuccessful unsatisf dissatisf non(?:respon|adheren|complian|union|surviv)"
    r" impair insufficien deteriorat worsen delayed decline dose_reduction adverse teae lost_to"
    r" decreased?_(?:\w+_){1,3}(?:count|function|appetite)"
)
_RELIEF = _any(
    r"relie[fv] resol[uv] reduction reduced decrease improve remission"
    r" prevention cessation abstinen eradicat clearance control(?:led)?$ cure heal(?:ed|ing)?$ recover(?:y|ed)"
    r" respon[sd] surviv alive success regression weight_loss suppression undetectable disappear normaliz"
    r" target(?!_(?:vessel|lesion|organ)) goal achiev attain independen cleared ceased prevented suppressed detection"
    r" sero(?:conver|protect|respon|posit) (?:hba1c|pressure|load|ldl|cholesterol)_(?:\w+_)?(?:[<≤]|below|less_than)"
)
_GOOD = _any(
    r"quality_of_life qol satisf well_?being function pregnan live_birth implantation ovulat fertiliz adheren complian"
    r" uptake attend complet(?:ion|ed) retention patency remit sinus_rhythm"
    r" effective efficacy benefit good$ excellent favorable acuity strength capacity performance walk mobility"
    r" bone_(?:mineral_)?density ejection_fraction hdl fev1 breast_?f[e]+d vaccinat screen quit knowledge"
    r" vaginal_(?:delivery|birth) return_(?:to|of) discharge accura prefer (?:acr|[ep]asi)_?\d+ svr orr$ pfs$"
    r" cognition memory range_of_motion filtration_rate tolerance physical_activity self_efficacy sleep_quality"
)
_BAD = _any(
    r"death mortality died dead$ fatal adverse side_effect toxic complicat recur relaps hospitaliz rehospitaliz"
    r" admission admitted readmi event$ bleed pain symptom exacerbat progress discontinu withdr[ae]w drop_?out rescue"
    r" reoperat reinterven revascular restenosis reinfarct transfusion cesarean amputat intubat fall$ morbidity"
    r" disabilit reject resistan length_of_(?:hospital_)?stay hospital_stay cost$ blood_pressure ldl cholesterol"
    r" triglyceride hba1c glucose body_mass_index bmi$ weight$ intraocular_pressure viral_load blood_loss anxiety"
    r" depress fatigue severity suicid mace$ aes?$ saes?$ teae reaction injur failure need_for requir attack episode"
    r" loss$ elevat abnormal error smoking stillbirth preterm"
    r" rebled rebleed bled$ dropped discomfort dysfunction neuropath shiver sedation reactivation fell$"
)
_SURROGATE = _any(
    r"pressure(?!_(?:ulcer|sore|injur)) level$ concentration serum plasma count$ cholesterol ldl hdl triglyceride"
    r" lipid hba1c a1c$ hemoglobin glucose glycemic insulin creatinine"
    r" filtration gfr$ egfr$ albuminuria proteinuria"
    r" microalbuminuria density bmd$ ejection_fraction fev1 expiratory heart_rate biomarker marker crp$"
    r" reactive_protein"
    r" viral_load virolog rna$ dna$ svr$ sero(?:conver|protect|posit|respon) antibod titer immunogen eradicat culture"
    r" microbiolog bacteriolog parasitolog parasitemia coloniz histolog patholog radiograph radiolog angiograph"
    r" endoscop echocardiog mri$ imaging restenosis patency thickness volume neutropenia leukopenia thrombocytopenia"
    r" lymphopenia hyperkalemia hypokalemia transaminase aminotransferase (?:objective|overall|partial|tumor)_response"
    r" orr$ progression_free pfs$ disease_control adheren complian uptake attendance knowledge implantation ovulat"
    r" fertiliz oocyte body_mass_index bmi$ circumference pharmacokinetic clearance detection hypertension hypotension"
    r" (?:ulcer|mucosal|esophagitis)_heal bp$"
    r" anemia bradycardia tumor_progression completed subclinical biochemical laboratory saturation"
)
_FELT = _any(r"death mortality died hospitaliz symptomatic quality_of_life pain$ stroke myocardial_infarction")


@lru_cache(maxsize=20_000)
def outcome_polarity(text: str) -> Polarity:
    """Of the thing counted or measured: "pain" is bad, "pain relief" good, and "no pain relief" bad."""
    phrase = key(_ASIDE.sub("", text))
    opening = _DENIAL.match(phrase)
    if opening and opening.end() < len(phrase):
        return _OPPOSITE[outcome_polarity(phrase[opening.end() :])]
    if _ABSENT.search(phrase):
        return "good"
    if _FAILURE.search(phrase):
        return "bad"
    if _RELIEF.search(phrase):
        return "good"
    if _BAD.search(phrase.replace("hdl cholesterol", "hdl")):
        return "bad"
    if any(concept.kind == "disease" for concept in find_concepts(phrase)):
        return "bad"
    return "good" if _GOOD.search(phrase) else "unknown"


@lru_cache(maxsize=20_000)
def is_patient_oriented(text: str) -> bool:
    """Death, illness, symptoms, quality of life and cost are; laboratory, imaging and process measures are not."""
    phrase = key(text)
    if _FELT.search(phrase):
        return True
    kinds = {concept.kind for concept in find_concepts(text)}
    return not _SURROGATE.search(phrase) and not (kinds and kinds <= {"substance", "test"})
