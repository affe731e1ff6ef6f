"""The ways in which clinicians word a question, as patterns for question.py."""

import re

from acres_db.answers.terms import terms_of


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_AUXILIARY = r"(?:does|do|did|can|could|will|would|may|might)"
_BE = r"(?:is|are|was|were)"
_ASKING = rf"(?:{_AUXILIARY}|{_BE}|should|what|which|how|when|who|has|have)"
_PEOPLE = (
    r"(?:patients?|people|persons?|individuals?|adults?|child(?:ren)?|kids|infants?|babies|neonates?|newborns?|wom[ae]n"
    r"|m[ae]n|adolescents?|teenagers?|elderly|seniors|smokers?|athletes|mothers|survivors|diabetics|those|workers)"
)
_LESSEN = r"(?:reduc|decreas|prevent|reliev|alleviat|shorten|lessen|minimi[sz]|avoid|eradicat|delay|postpon)"
_CHANGE = r"(?:increas|rais|worsen|prolong|extend|enhanc|promot|affect|alter|influenc|accelerat|hasten|boost|induc)"
_STRONG_VERB = rf"(?:{_LESSEN}e?s?|{_CHANGE}e?s?|protects? (?:against|from)|leads? to|results? in|speeds?(?: up)?)"
_WEAK_VERB = r"(?:(?<!all-)(?<!all )(?<!any )causes?|lowers?|cuts?|slows?|stops?|changes?|impacts?|eases?|controls?)"
_CHANGING = rf"(?:{_LESSEN}|{_CHANGE}|improv|lower|slow|achiev|maintain)"
_USEFUL = (
    r"(?:(?:any |as |more |less |most |really |still |an? |the )*(?:effective|efficacious|useful|helpful|beneficial"
    r"|good"
    r"|better|best|worse|superior|inferior|non-?inferior|equivalent|preferable|preferred|indicated|recommended"
    r"|justified"
    r"|warranted|worthwhile|worth it|necessary|needed|required|appropriate|of (?:any )?(?:benefit|value|use)))"
)
_HARMS = r"(?:side[- ]effects?|adverse (?:effects?|events?|reactions?)|harms|risks|safety|complications)"
_TREAT = r"(?:treat|manage|cure|help|benefit)"
_GIVE = r"(?:use|give|prescribe|start|offer|recommend|consider|add|order|take|receive|get|have|undergo|continue)"
_GIVEN = r"(?:used|given|prescribed|started|offered|recommended|considered|added|performed|continued|treated)"
_WE = r"(?:I|we|you|one|doctors|clinicians|physicians|GPs)"
_LEAD = rf"(?:(?:what|which|how|when|who)(?:'s| {_BE})? |{_BE} there |{_AUXILIARY} |{_BE} )?"
_DETECT = r"(?:diagnos|detect|identify|rul|exclud|evaluat|confirm|distinguish|differentiat|assess)"

TYPES = {
    "diagnosis": _pattern(
        r"(?<!newly )\bdiagnos(?!ed\b)|\baccura|\bsensitivity (?:and|of)|\bspecificity|\brul(?:e|ing) (?:out|in)\b"
        r"|\bdetect(?:s|ing)?\b|\bwork-?up\b|\b(?:best|which|what)\b.{0,25}\b(?:tests?|imaging)\b|\bdistinguish"
        r"|\bdifferentiate|\b(?:to|you|we|I) (?:further )?evaluate\b|\bevaluation (?:of|for)|\bhow (?:reliable"
        r"|sensitive)"
    ),
    "prognosis": _pattern(
        r"\bprognos|\bpredict|\bnatural (?:history|course)|\blife expectancy|\bhow long (?:does|do|will)\b|\boutlook\b"
        r"|\bwhat is the (?:[\w-]+ )?(?:survival|mortality|recurrence)(?: rate)? (?:of|for|in|after)\b"
    ),
    "screening": _pattern(r"\bscreen"),
    "harm": _pattern(
        rf"^(?!.*\b(?:effective|benefits?)\b).*\b(?:safer?|harmful|dangerous|{_HARMS} (?:of|with|from))\b"
    ),
    "cause": _pattern(
        r"(?<!all-)(?<!all )(?<!any )\bcauses?\b(?!-)|\brisk factors?\b|\ba?etiology|\blinked (?:to|with)"
        rf"|^{_BE}\b.*\bassociated with\b|\b(?:increase|raise)s? (?:the )?risk\b"
    ),
    "prevention": _pattern(r"\bprevent|\bprophyla|\bprotect|\breduc\w+ the (?:risk|incidence)"),
}
ASKS_FOR_EFFECT = _pattern(rf"\b(?:{_LESSEN}e?|improve|treat|treatments?|therapy|higher, lower)\b")
AGAINST_SOMETHING_BAD = _pattern(r"\b(?:prevent|reliev|alleviat|prophyla|protect|risk (?:of|for|factor)|cause\b)")

_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
TIME = _pattern(
    r" (?:at|within|after|by|(?:at )?up to|(?:in|within|during) the first) (?:\d+ to )?"
    rf"(?P<count>\d+(?:\.\d+)?|{'|'.join(_NUMBERS)})[ -](?P<unit>hour|day|week|month|year)s?\b"
    r"(?:(?: of)? follow-?up)?(?! (?:of|old|gestation)\b)"
)
PICO_LABEL = _pattern(r"\b([PICO]|population|patients?|intervention|compar(?:ison|ator)|control|outcomes?) ?[:=]")
SENTENCE_BREAK = re.compile(r"(?:\?|(?<=[a-z]{3})\.|(?<=[A-Z]{2})\.) (?=[A-Z])")
POINTS_BACK = _pattern(rf"^(?:and |if so,? )?{_ASKING}\b.*\b(?:treat it|is it treated|manage it)$")
PREAMBLE = _pattern(
    r"^(?:(?:what(?:'s| is)|is there)(?: the| any| good)* evidence (?:that|for|on|of|to support|behind|about)"
    r"|what does the evidence (?:say|show|tell us) (?:about|on|for)|is it true that|i (?:want|would like) to know"
    r"(?: if| whether)?|(?:please )?tell me(?: about| if| whether)?|evidence (?:for|on|that))\s+"
)
# Idioms, each put into words that a frame reads.
IDIOMS = [
    (_pattern(source), plain)
    for source, plain in [
        (r" \([PICOT]\)|(?<=^do)n't|(?<=^does)n't|(?<=^is)n't|(?<=^are)n't|^how much (?=do)", ""),
        (r"\b(?:an? )?\d+[ -]years?[ -]old (?:man|woman|male|female|lady)\b", "patients"),
        (r"\b(?:saves? lives|(?:prolongs?|extends?) life(?! expectancy))\b", "reduce mortality"),
        (r"\b(?:have|confer|give|provide) an? (mortality|survival) (?:benefit|advantage)", r"affect \1"),
        (r"^(?:is there an? )?(mortality|survival) benefit (?:of|from|with|to) (.+?)( in .+)?$", r"do \2 affect \1\3"),
        (r"\bdo more (?:harm than good|good than harm)", "help"),
        (r"^is it (?:worth|useful|helpful|necessary)(?: to)? \w+ ", "should we use "),
        (r"^can (?=.+ be (?:used|given)\b)", "should "),
        (r"( compare (?:with|to) .+?) for (?!treat|prevent)", r"\1 in terms of "),
        (r"( (?:improve|reduce)s? .+?) over (?!\d|time|the )", r"\1 versus "),
        (r"^(?:what|which) (?!is|are)(\S+(?: \S+)?) (is|are) (?:the )?(?:best|most effective)\b", r"\2 \1 effective"),
        (r"\bhelps? (.+?) (?:to )?live longer\b", r"improve survival in \1"),
        (r"^(?:will|do|does) (.+?) live longer (?:on|with|if they take|after) (.+)", r"does \2 improve survival in \1"),
        (r"\bmakes? (.+?) worse\b", r"worsen \1"),
        (
            r"\bhelps? (?:(?:people|patients|smokers) )?(?:to )?(?:quit|stop)(?: smoking)?$",
            "increase smoking cessation",
        ),
        (
            r"^which (?:\w+ )?(?:is|works) (?:better|best|more effective)( .+?)?[,:] (.+) or (.+)",
            r"is \2 better than \3\1",
        ),
        (r"^is there (?:an?|any) difference in (.+?) between ", r"is \1 different between "),
        (r"^(mortality|survival|(?:risk|incidence|rate) of .+?) (?:with|on) (.+?)( in .+)?$", r"effect of \2 on \1\3"),
        (
            r"\b(?:adding|addition of) (.+?) to (.+?)( (?:reduce|improve|lower|prevent|increase|help) .+)",
            r"\1\3 in patients on \2",
        ),
        (r"^(\S+) (?:for |in )?(?!primary|secondary)(\S+) (?:prevention|prophylaxis)$", r"\1 to prevent \2"),
        (r"^(?:who|which .+?) should (?:get|receive|have|take|be (?:given|offered)) ", "should we use "),
        (r" (?:and )?how is it treated$", ""),
        (r" (?:at|by|during) (?:the )?(?:end of (?:treatment|the study|follow-?up)|(?:[\w-]+ ){0,2}follow-?up)\b", ""),
        (r"^when (?=is|are)", ""),
        (r" (?:for|at|in) (?:the )?healing (?:of )?", " in terms of healing in "),
        (r"^(?:other than|apart from|besides) [^,]+, | (?:when|if) (?!compar|using|added)(?!.* (?:than|to) ).+$", ""),
        (r",? (?:helpful or harmful|or not|or no)$", " helpful"),
    ]
]
SHARED_NOUN = _pattern(
    r"(?:early|late|delayed|immediate|oral|intravenous|topical|open|laparoscopic|intensive|restrictive|liberal"
    r"|\d+ (?:day|week|month)s?|continuous|intermittent|(?:high|low|short|long)(?:er)?(?:[ -](?:dose|term|course))?)$"
)
OPENING_POPULATION = _pattern(
    rf"(?:in|for|among|amongst|(?=after|following|during)) ?(?P<population>.+?)"
    rf"(?:, (?={_ASKING}\b|compared\b)| (?=(?:does|do|what|should)\b)|(?<!who)(?<!that) (?={_BE} ))"
)
OUTCOME_FIRST = _pattern(
    rf"{_BE} (?P<outcome>.+?) (?:higher|lower|greater|longer|shorter|reduced|increased|improved|different"
    r"|(?:more|less) (?:likely|common|frequent))(?:,? (?:or )?(?:higher|lower|better|worse|the same|similar))*"
    r" (?:(?P<comparing>when comparing|between)|with|by|after|on|for|when using|(?:in|among)"
    rf"(?: {_PEOPLE} (?:on|taking|given|receiving|treated with|who (?:take|receive)))?) (?P<rest>.+)"
)
VERSUS = _pattern(
    r"(?:^|,? )(?:(?:when |as )?compared (?:with|to|against)|in comparison (?:with|to)|versus|vs\.?|v\.?"
    r"|rather than|instead of|relative to|as opposed to|(?<!older )(?<!younger )than(?! \d| once)(?: with)?"
    r"|(?<=superior )to|(?<=inferior )to|(?<=equivalent )to|(?<=preferable )to|(?<=preferred )(?:to|over)"
    r"|(?:(?<=as effective )|(?<=as good )|(?<=as safe )|(?<=as well ))as) "
)
# What parts the two sides in "when comparing A to B" and "between A and B", the likeliest first.
COMPARED_TO = [
    _pattern(r"(?:(?<!\d)|(?! to \d+ ?[a-z%]))(?<!addition)(?<!added)(?<!prior)(?<!mild)(?<!moderate)(?<!up) to "),
    _pattern(r" (?:to|against|and) "),
    _pattern(r" with "),
]
COMPARE_WITH = _pattern(rf"how {_AUXILIARY} (?P<first>.+?) compare (?:with|to) (?P<rest>.+)")
COMPARATOR_END = _pattern(
    rf"[,:]| (?:in|for|at|among|after|during|on|to|as|when|{_STRONG_VERB}|improves?|lowers?|helps?|{_USEFUL})\b(?!-)"
)
CHOICE = _pattern(r"\b(?:better|best|preferred|preferable|more effective|safer|superior)\b|^[\w-]+ or ")

JOINT = _pattern(
    rf" (?P<outcome>(?:for|in|at|to|on) (?:{_CHANGING}(?:ing|e)?(?! (?:back|limb|urinary|respiratory))"
    r"|(?:the )?(?:primary |secondary )?"
    r"(?:prevention|prophylaxis|reduction|relief) (?:of|against))|prophylaxis (?:of|for|against)|in terms of"
    r"|with (?:respect|regard) to) "
    r"| (?:(?:for|in|at|to|as) (?:an? |the )?(?:treat(?:ing)?|manag(?:e|ing)|(?:treatment|management) (?:of|for))"
    r"|in(?! addition| combination)|for(?! \d+[ -]?(?:day|week|month|year|hour))|among|amongst|(?P<kept>(?P<weak>after"
    r"|during|following)|undergoing)) "
)
TAKES_PREPOSITION = _pattern(
    r"\b(?:(?:change|reduction|increase|improvement|decrease|decline|difference|time|spent|day)s? in"
    r"|(?:hospitali[sz]ation|(?:re)?admission|need|requirement|risk)s? for) $"
)
RELIEVES = _pattern(r"\b(?:reliev|alleviat)")  # only those who have a symptom can be relieved of it
COURSE_OF = _pattern(
    r"(?P<outcome>(?:\w+ )?(?:relapse|recurrence|progression|symptom|healing|exacerbation|remission)s?) (?:of|from) "
    r"(?P<disease>.+)"
)
PEOPLE = _pattern(rf"\b{_PEOPLE}\b|\b(?:pregnancy|surgery|childbirth|labou?r)\b")
COMMON_OUTCOME = _pattern(
    r"\b(?:outcomes?|mortality|deaths?|survival|morbidity|hospitali[sz]ations?|(?:re)?admissions?|symptoms?"
    r"|quality of life"
    r"|recurrence|relapse|remission|cure|function|control|rates?|scores?|levels?|risk|healing|adverse|side effects?)\b"
    r"|^\W*pain\W*$"
)
EDGES = _pattern(
    rf"^(?:[\s,;:.]|(?:{_ASKING}|the|an?|any|my|of|with|and|to|taking|using|giving|adding|(?:the )?(?:use|addition) of"
    r"|in|for|at|as|against|there|what's|you|we|further|(?:more|less)(?! in[vt]| aggressive| frequent)|fewer|most|best"
    r"|effective|accurate|useful|reliable|treat(?:ing)?"
    r"|manag(?:e|ing)|(?:treatment|management) (?:with|of)|(?:risk|rates?|incidence|likelihood|chance|odds|number)"
    r" (?:of|for))(?: |$))+"
    r"|(?:[\s,;:.?]| (?:help|helps|to|really|actually|effectively|significantly|safely|best|better|more|and|or"
    rf"|{_BE}))+$"
)

# Tried in order. `either` is an outcome, unless it names the patients.
FRAMES = {
    "treatment": [
        _pattern(source)
        for source in (
            rf"{_LEAD}.*?\b(?:effects?|impact|influence) of (?P<intervention>.+?) (?:on|upon) (?P<either>.+)",
            rf"(?:{_AUXILIARY} )?(?P<intervention>.+?) (?:have|has) (?:an?|any) (?:effect|impact) on (?P<either>.+)",
            rf"{_LEAD}(?:the )?(?:\w+ )?(?P<harm>{_HARMS}) (?:of|with|from|associated with) (?P<intervention>.+)",
            rf"how (?P<harm>safe) {_BE} (?P<intervention>.+)",
            rf"{_BE} it (?P<harm>safe) to \w+ (?P<intervention>.+)",
            rf"{_BE} (?P<intervention>.+?) (?:as )?(?P<harm>safer?|harmful|dangerous)(?! and)(?P<population> .+)?$",
            rf"{_LEAD}(?:the )?(?:\w+ )?(?:causes? of|risk factors for|a?etiology of|(?<=what )causes) (?P<outcome>.+)",
            rf"{_BE} (?P<intervention>.+?) (?:associated with|linked (?:to|with)|a (?:risk factor for|cause of))"
            r"(?: an?)?(?: (?:increased|higher|lower|reduced|decreased))? (?P<outcome>.+)",
            rf"how (?:effective|useful|good|helpful|well) (?:{_BE}|{_AUXILIARY}) (?P<intervention>.+)",
            rf"{_LEAD}(?:the |an? |any )?(?:role|benefits?|efficacy|effectiveness|value|place|indications?|NNT"
            r"|number needed to treat|risks and benefits) (?:of|for|to|from|in) (?P<intervention>.+)",
            rf"(?:\w+ )?should {_WE} screen (?P<population>.*?) ?(?P<intervention>for .+)",
            rf"(?:\w+ )?(?:should|can|do) {_WE} {_GIVE} (?P<intervention>.+?)(?: to (?P<population>.*{_PEOPLE}.*))?$",
            rf"(?:\w+ )*?should (?P<population>.*\b{_PEOPLE}\b.*?) (?:{_GIVE}|be (?:on|{_GIVEN})(?: with| on)?)"
            r" (?P<intervention>.+)",
            rf"how (?:should|{_BE}) (?P<population>.+?) (?:be |best )*(?:treated|managed)$",
            rf"(?:\w+ )?should (?P<intervention>.+?) be (?:routinely )?{_GIVEN}(?: to(?= .*{_PEOPLE}))?"
            r"(?P<population>.*)",
            rf"(?:{_AUXILIARY} )?(?P<population>.+?) benefit from (?P<intervention>.+)",
            rf"(?:what|which|how|when)\b.*?\b(?:to|{_WE}) (?:best )?(?:treat|manage) (?P<population>.+)",
            rf"(?:{_BE} (?P<intervention>.+?)|(?:what|which)\b.*?(?: {_BE}|'s)) (?:safe and )?{_USEFUL}\b(?: and safe)?"
            r"(?: (?:treatment|therapy|option|choice|way|drug)s?)?"
            r"(?P<population>(?: (?:for|in|at|to|as|after|during|against) .+)?)$",
            r"(?:what|which|how)\b.*?\b(?:treatments?|therap(?:y|ies)|management|approach) (?:of|to)"
            r" (?P<population>.+)",
            rf"(?:what|which|how)\b.*?\b(?:to|{_WE}) (?:best )?(?:{_STRONG_VERB}|improve|lower) (?P<outcome>.+)",
            rf"(?!{_BE} )(?P<intervention>.+?)(?<! to) improves? (?P<either>.+)",
            rf"(?!{_BE} )(?P<intervention>.+?)(?<! to) {_STRONG_VERB} (?P<outcome>.+)",
            rf"(?P<intervention>(?:{_AUXILIARY}|what|which) .+?)(?<! to) (?:help )?(?:{_TREAT}s?|works?|aids?)"
            r"(?: with| against| better| best| as well)?(?P<population>(?: .+)?)$",
            rf"(?P<intervention>(?:{_AUXILIARY}|what|which) .+?)(?<! to) {_WEAK_VERB} (?!of )(?P<outcome>.+)",
        )
    ],
    "diagnosis": [
        _pattern(source)
        for source in (
            rf"(?P<intervention>.+?)(?: (?:for|in|at|to))?(?: the)?(?: differential)? {_DETECT}(?:e|es|s|ing|is|ion"
            r"|ication)?"
            r"(?: out| of| between| for)? (?P<population>.+)",
            r"(?P<intervention>.+?) (?:for|approach to) (?P<population>.+)",
        )
    ],
    "prognosis": [
        _pattern(source)
        for source in (
            r"(?P<intervention>.+?) (?:predicts?|predictors? of|predictive of|(?:in|for|at) predicting)"
            r" (?P<outcome>.+)",
            r".*?\bprognostic (?:value|significance) of (?P<intervention>.+)",
            r".*?\b(?:prognosis|history|course|expectancy|outlook|(?P<outcome>survival|mortality|recurrence)(?: rate)?)"
            r" (?:of|for|in|after|with) (?P<population>.+)",
            r"how long \w+ (?P<population>.+)",
        )
    ],
}

# Words of a question that no article needs to hold.
EMPTY_TERMS = frozenset(
    terms_of(
        """a patient people person individual subject participant adult those someone anyone everyone all my me i he she
        his her him old aged age year suffering known suspected newly diagnosed diagnosis established presenting having
        treatment treat therapy therapeutic intervention drug medication medicine agent remedy option strategy approach
        management manage way method technique measure regimen modality choice kind type class step group arm first line
        use using used give given giving take taking receive receiving undergoing add adding addition start routine
        routinely regular daily administration prescribe supplement supplementation alone only plus combined combination
        best better good effective effectiveness efficacy efficacious useful helpful help benefit beneficial work safe
        safer preferred recommended appropriate reasonable optimal initial current available other really actually
        effect outcome result evidence study trial rate risk incidence frequency number proportion percentage likelihood
        chance level mean average score total overall change amount occurrence development developing getting
        subsequent future long term clinical reduce reducing reduction prevent preventing prevention improve improving
        improvement increase decrease higher lower less same compared comparing accurate accuracy reliable sensitive
        specific sensitivity specificity diagnostic test testing evaluation evaluate workup factor prognosis last
        medical pharmacologic pharmacological nonpharmacologic nonpharmacological nondrug practical imaging
        recommendation finding feature tool mild moderate new onset previous prior history started soon often
        big difference combining together either both versus composite endpoint end point status role
        much many any some such e g etc mg per"""
    )
)


def says_something(phrase: str) -> bool:
    return not EMPTY_TERMS.issuperset(terms_of(phrase))


def count(number: str) -> float:
    return _NUMBERS.index(number.lower()) + 1 if number.lower() in _NUMBERS else float(number)
