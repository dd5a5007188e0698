"""The `whisper-en` rules against the package whose results they give."""

import random

import pytest

import asrmark

english = pytest.importorskip("whisper_normalizer.english")

NUMBER_WORDS = """zero o oh one two three five six nine ten eleven twelve nineteen twenty forty
ninety hundred thousand million billion decillion ones sixes nines twenties hundreds millions
zeroth first second third eighth ninth nineth twelfth fortieth hundredth thousandth minus negative
plus dollar dollars pound euros cent cents per percent and double triple point a half
0 1 7 00 007 10 100 1000 1.5 0.50 2.00 1,500 1,2,3 3.14.15 .5 5. $1 $0.07 $2 £3 €0.5 ¢7 5% 1s 21st
5mm st nd th s ٣ ۲.۵ ² ½"""
OTHER_WORDS = """won't can't let's ain't y'all i'ma ma'am gonna cause 'cause Mr. mrs Dr St. jr
it's he'd been gone got done don't we're I'll I've I'm 's 'd n't it’s um uh mm hmm colour
archaeology café Æsir straße ŁÓDŹ İ ΟΔΟΣ № ™ ﬁ snake_case x мой 今天 दिन"""
SIGNS = [*".,'%$£€¢()[]<>-_…!/\n\t\u00a0\u200c\u0301\u001f", "..", " and a half ", " and "]


@pytest.fixture(scope="module")
def assert_same():
    try:
        asrmark.normalize("", normalize="whisper-en")
    except asrmark.EngineError as error:
        pytest.skip(str(error))
    theirs = english.EnglishTextNormalizer()

    def check(texts):
        ours = asrmark.normalize(texts, language="en", normalize="whisper-en")
        for text, normalised in zip(texts, ours, strict=True):
            assert normalised == theirs(text).strip(), text

    return check


def generated(words, sign_share, count):
    rng = random.Random(15)

    def piece():
        glue = rng.choice(SIGNS) if rng.random() < sign_share else ""
        return rng.choice(words) + glue + ("" if rng.random() < sign_share / 2 else " ")

    return ["".join(piece() for _ in range(rng.randint(1, 9))) for _ in range(count)]


def test_number_words_in_any_order(assert_same):
    assert_same(generated(NUMBER_WORDS.split(), 0.05, 10_000))


def test_words_and_signs_in_any_order(assert_same):
    assert_same(generated(NUMBER_WORDS.split() + 2 * OTHER_WORDS.split() + SIGNS, 0.5, 10_000))


def test_real_english_transcripts(assert_same, shared_data):
    paths = sorted(shared_data.glob("transcripts/en-*/*.txt"))
    assert paths
    for path in paths:
        assert_same([line.partition(" ")[2] for line in path.read_text("utf-8").splitlines()])
