import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from acres_db.answers.matching import Passage, Search, read_element
from acres_db.answers.question import parse_question
from acres_db.answers.terms import terms_of
from acres_db.errors import AcresError

# question = type | population | intervention | comparator | outcome
READINGS = """
Do beta-blockers reduce mortality in heart failure? = treatment | heart failure | beta-blockers | | mortality
beta blockers heart failure mortality = treatment | heart failure | beta blockers | | mortality
effect of beta blockers on mortality in CHF = treatment | CHF | beta blockers | | mortality
in AF is apixaban better than warfarin for preventing stroke = prevention | AF | apixaban | warfarin | stroke
apixaban vs warfarin in atrial fibrillation = treatment | atrial fibrillation | apixaban | warfarin |
Compared with placebo, does aspirin relieve headache at 2 hours? = treatment | headache | aspirin | placebo | headache
Is pain higher, lower, or the same when comparing ice to heat in sprains? = treatment | sprains | ice | heat | pain
Is there a difference in pain between ice and heat? = treatment | | ice | heat | pain
Does carvedilol reduce mortality more than metoprolol? = treatment | | carvedilol | metoprolol | mortality
Is digoxin better than placebo for mortality in CHF? = treatment | CHF | digoxin | placebo | mortality
Does ice reduce pain after 6 weeks in sprains? = treatment | sprains | ice | | pain
Does ice reduce pain at long-term follow-up in sprains? = treatment | sprains | ice | | pain
Is rivaroxaban as effective as warfarin in AF? = treatment | AF | rivaroxaban | warfarin |
Which is better for migraine, sumatriptan or rizatriptan? = treatment | migraine | sumatriptan | rizatriptan |
Does early versus late tracheostomy reduce mortality? = treatment | | early tracheostomy | late tracheostomy | mortality
Should I prescribe antibiotics for otitis media in children? = treatment | otitis media in children | antibiotics | |
Should patients with gout take allopurinol? = treatment | patients with gout | allopurinol | |
My patient has gout. Does allopurinol prevent flares? = prevention | gout | allopurinol | | flares
Does aspirin after stroke save lives? = treatment | after stroke | aspirin | | mortality
Does lithium prevent relapse of depression? = prevention | depression | lithium | | relapse
Does exercise improve asthma? = treatment | asthma | exercise | |
Does digoxin reduce admission for angina in the elderly? = treatment | elderly | digoxin | | admission for angina
P: heart failure; I: carvedilol; C: metoprolol; O: death = treatment | heart failure | carvedilol | metoprolol | death
Do beta-blockers have a mortality benefit in CHF? = treatment | CHF | beta-blockers | | mortality
Does bisoprolol reduce admissions in CHF? = treatment | CHF | bisoprolol | | admissions
In gout (P), does colchicine (I) versus placebo (C) reduce pain (O)? = treatment | gout | colchicine | placebo | pain
Tolterodine or oxybutynin for incontinence? = treatment | incontinence | Tolterodine | oxybutynin |
Which antihistamine is best for hay fever? = treatment | hay fever | antihistamine | |
Should I start a statin in a 70-year-old man with diabetes? = treatment | patients with diabetes | statin | |
Does apixaban cause less bleeding than warfarin? = harm | | apixaban | warfarin | bleeding
What is the best treatment for plantar fasciitis? = treatment | plantar fasciitis | | |
What are the side effects of amiodarone? = harm | | amiodarone | | adverse events
Do statins cause myopathy? = harm | | statins | | myopathy
Does smoking cause lung cancer? = cause | | smoking | | lung cancer
Does PSA testing reduce mortality? = treatment | | PSA testing | | mortality
How accurate is BNP for diagnosing heart failure? = diagnosis | heart failure | BNP | |
What is the prognosis of postherpetic neuralgia? = prognosis | postherpetic neuralgia | | |
"""


@pytest.mark.parametrize("line", READINGS.strip().splitlines())
def test_reads_type_and_pico(line):
    text, expected = line.split(" = ")
    question = parse_question(text)
    found = (question.type, question.population, question.intervention, question.comparator, question.outcome)
    assert found == tuple(part.strip() or None for part in expected.split("|"))


def test_reads_the_time():
    assert parse_question("Does aspirin reduce mortality at 30 days after stroke?").days == 30


@pytest.mark.parametrize(("text", "message"), [("", "names no"), ("What is it?", "names no"), ("x " * 600, "limit")])
def test_refuses_what_is_no_question(text, message):
    with pytest.raises(AcresError, match=message):
        parse_question(text)


WORDS = "does is what in for than or and to vs , ? ( ) : aspirin stroke reduce better at 3 days not P: I: é"


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=14))
def test_any_words_give_a_search_or_a_message(words):
    try:
        search = Search.of(parse_question(" ".join(words)))
    except AcresError as error:
        assert "names no" in str(error)
    else:
        assert all(element.needs for element in search.elements.values())


def test_spellings_share_a_term():
    assert terms_of("β-blockade, haemorrhages, type II") == terms_of("beta blockers, bleeding, type 2")


@pytest.mark.parametrize(
    ("asked", "text", "is_named"),
    [
        ("beta-blockers", "oral bisoprolol", True),
        ("bisoprolol", "a beta-blocker", False),
        ("calcium", "a calcium channel blocker", False),
        ("estrogen", "a selective estrogen receptor modulator", False),
        ("vitamin A", "vitamin D", False),
        ("aspirin or clopidogrel", "clopidogrel", True),
        ("aspirin plus clopidogrel", "clopidogrel", False),
        ("stopping digoxin", "digoxin", False),
        ("stopping digoxin", "withdrawal of digoxin", True),
    ],
)
def test_what_names_an_intervention(asked, text, is_named):
    assert (read_element(asked, "intervention").coverage(Passage(text)) > 0.5) == is_named
