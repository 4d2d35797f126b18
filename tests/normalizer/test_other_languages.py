import pytest

from pytest_stt import normalize, wer
from pytest_stt.languages import canonical_language
from pytest_stt.scoring.normalizer import load_normalizer, scored_per_character


@pytest.mark.parametrize(
    ("language", "a", "b"),
    [
        ("es", "¿Tienes veinticinco años?", "tienes 25 años"),
        ("es", "dos mil trescientos cuarenta y uno", "2.341"),
        ("es", "veintiún días", "21 días"),
        ("es", "el cinco por ciento", "el 5 %"),
        ("es", "tres coma cinco millones", "3,5 millones"),
        ("es-MX", "dos millones", "2,000,000"),
        ("de", "Einundzwanzig Straßen", "21 STRASSEN"),
        ("de", "zweitausenddreihundert Euro", "2.300 €"),
        ("de", "dreißig Prozent", "30%"),
        ("de", "eine Million", "1.000.000"),
        ("de", "zwei Komma fünf Kilometer", "2,5km"),
        ("de", "am dritten Mai", "am 3. Mai"),
        ("fr", "quatre-vingt-dix-sept", "97"),
        ("fr", "vingt et un", "21"),
        ("fr", "dix mille euros", "10\u202f000 €"),
        ("fr", "cinq euros", "€5"),
        ("fr", "L’été, c’est « chaud » !", "l'été c'est chaud"),
        ("fr", "le deuxième jour", "le 2e jour"),
        ("fr", "e\u0301te\u0301 [musique]", "été"),
        ("fr", "page un, zéro faute", "page 1, 0 faute"),
        ("es", "uno, el primero, un euro", "1, el 1º, 1 €"),
        ("de", "eins zu null", "1 zu 0"),
        ("tr", "IŞIK İÇİN", "ışık için"),
        ("el", "ΟΔΌΣ", "οδός"),
        ("ru", "Ещё раз!", "еще раз"),
        ("hi", "यह किताब है।", "यह किताब है"),
        ("ar", "مرحبـــا، ٢٥", "مرحبا 25"),
        ("zh", "今天，天气很好。", "今天 天气 很好"),
        ("zh", "二零一一年八月，七十个人", "2011 年 8 月，70 个人"),
        ("zh", "百分之三点五，两万三，十天", "3.5%，23,000，10天"),
        ("zh", "三点五万，四零三路", "3.5万，403路"),
        ("ko", '"무정부"상태로', "무정부상태로"),
        ("ja", "ＡＢＣは１２３です", "abc は 123 です"),
        ("ko", "안녕하세요. <unk>", "안녕하세요"),
    ],
)
def test_same(language, a, b):
    assert normalize(a, language) == normalize(b, language)


@pytest.mark.parametrize(
    ("language", "a", "b"),
    [
        ("es", "un año", "un ano"),
        ("es", "un gato", "una gato"),
        ("fr", "un livre", "une livre"),
        ("de", "ein Hund", "einen Hund"),
        ("de", "2,5", "25"),
        ("de", "2,500", "2500"),
        ("de", "-5 Grad", "5 Grad"),
        ("de", "2½", "21/2"),
        ("de", "Wir gehen um acht", "Wir gehen acht"),
        ("fr", "5 %", "5"),
        ("fr", "le centre", "le center"),
        ("pt", "um livro", "livro"),
        ("nl", "ten slotte", "10 slotte"),
        ("ar", "عَلِمَ", "عُلِمَ"),
        ("th", "ป่า", "ป้า"),
        ("ja", "かき", "かぎ"),
        ("zh", "2.5", "25"),
        ("zh", "十七", "70"),
        ("zh", "三四天", "34天"),
        ("zh", "一百零一", "110"),
    ],
)
def test_different(language, a, b):
    assert wer(a, b, language) > 0


def test_vowel_signs_count():
    assert wer("यह मेरी किताब है", "यह मेरा कातिब है", "hi") == 0.5


def test_unspaced_scripts_go_by_character():
    assert wer("今天天气很好", "今天 天气 不好", "zh") == pytest.approx(1 / 6)
    assert all(map(scored_per_character, ["zh_TW", "cmn", "yue", "Japanese", "th-TH"]))
    assert not any(map(scored_per_character, ["en", "ko", "hi"]))


def test_chinese_words_that_hold_numerals_stay():
    assert normalize("万一一起，十分", "zh") == "万 一 一 起 十 分"
    assert load_normalizer().exact_words("有3个，25天", "zh") == {1, 3, 4}


def test_korean_note_in_brackets_costs_only_its_own_words():
    assert wer("깁슨(Gibson)은 병원으로 갔다", "깁슨은 병원으로 갔다", "ko") == 0.25


def test_number_is_whole_wherever_it_falls_in_a_long_text():
    for opening in range(194, 203):
        text = "casa " * opening + "dos mil trescientos cuarenta y uno casas"
        assert normalize(text, "es").endswith("casa 2341 casas")


@pytest.mark.parametrize(
    ("written", "tag"),
    [
        ("EN", "en"),
        (" en_us ", "en-US"),
        ("eng", "en"),
        ("English", "en"),
        ("cmn", "zh"),
        ("zh_CN", "zh-CN"),
        ("cmn_hans_cn", "zh-Hans-CN"),
        ("ger", "de"),
        ("Greek", "el"),
        ("tl", "tl"),
    ],
)
def test_language_tags(written, tag):
    assert canonical_language(written) == tag


@pytest.mark.parametrize("written", ["", "xx", "englsh", "und", "12", "en US!"])
def test_nonsense_is_no_language(written):
    with pytest.raises(ValueError, match="not a language"):
        canonical_language(written)
