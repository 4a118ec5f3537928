"""Telling that a text is evidently in another language."""

import gzip
import re
from itertools import cycle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.data import shared
from verblattice.formats.foreign import MAX_FORMS, STEP_FORMS, evident_language
from verblattice.formats.function_words import FUNCTION_WORDS, SCRIPTS

TEXTS = {
    "en": "The dog is asleep in the garden. We have not seen it since Monday, but the children "
    "say that it was there with them.",
    "de": "Der Hund schläft im Garten. Die Kinder spielen mit dem Ball. Wir gehen nach Hause.",
    "es": "El perro duerme en el jardín. Los niños juegan con una pelota, pero su madre ya está "
    "muy cansada.",
    "fr": "Le chien dort dans le jardin. Les enfants jouent avec une balle, mais leur mère est "
    "très fatiguée.",
    "pt": "O cão dorme no jardim. Os meninos brincam com uma bola, mas ela não está muito "
    "contente com isso.",
    "da": "Hunden sover i haven. Jeg ved ikke, hvad der blev af bolden, men hun har noget til mig.",
    "hu": "A kutya már nem alszik, mert egy macska van az udvaron. Most csak azt nézi, hogy hol "
    "van.",
    "ru": "Собака спит в саду. Дети играют с мячом, но она уже не хочет, чтобы её будили так рано.",
    "sr": "Пас спава у башти. Деца се играју лоптом, али он још није устао јер је био уморан.",
    "ja": "犬 は 庭 で 寝 て いる 。 子供 が ボール を 投げ た から 、 猫 も 家 に 帰っ た 。",
}
MONGOLIAN = (
    "Нохой цэцэрлэгт унтаж байна. Хүүхдүүд бөмбөгөөр тоглож байна. Бид өнөөдөр гэртээ харина."
)


def forms(text):
    return re.findall(r"\w+|\S", text)


@pytest.mark.parametrize("code", TEXTS)
def test_a_few_sentences_are_evident_but_never_to_their_own_store(code):
    text, other = forms(TEXTS[code]), "de" if code == "en" else "en"
    assert evident_language(text, other) == FUNCTION_WORDS[code][0]
    assert evident_language(text, code) is None


def test_a_language_without_a_list_is_named_by_its_script():
    assert evident_language(forms(MONGOLIAN), "en") == "a language written in Cyrillic"
    assert evident_language(forms(MONGOLIAN), "mn") is None
    assert evident_language(forms(MONGOLIAN), "ru") is None


@pytest.mark.parametrize("expected", ["en", "de", "ru", "ja", "ta"])
@pytest.mark.parametrize(
    "text",
    [
        "",
        "Das ist nicht mein Hund.",
        "thing12 verb3 a b " * 50,
        "12 , 3.5 % 1999 - 7 " * 50,
        "a e i o u y z w k s v " * 5,
        "de en es el la lo le se su un no si ha",
        "α β γ δ ε ζ η θ ι κ λ μ ν ξ ο",
        "for row in rows : if row is not None and a or b : total = { row } ; with f as this_one",
        "Ana da Silva, Rui dos Santos, Eva das Neves, Ivo do Vale, Luís de Sá, Rosa ao Pé",
        "Van Der Berg, Die Welt, Das Boot, Der Spiegel, Und Sohn, Von Der Heide, Mit Uns",
        "Иван Петров, Анна Орлова, Олег Сидоров, Вера Зуева, Пётр Ильин, Нина Белова, Лев Котов",
        "王伟 李娜 张敏 刘洋 陈静 杨勇 赵磊 黄艳 周杰 吴婷 徐明 孙丽 马超",
    ],
)
def test_what_is_not_prose_is_never_foreign(text, expected):
    assert evident_language(forms(text), expected) is None


@pytest.mark.parametrize("code", TEXTS)
def test_a_quotation_does_not_make_a_text_foreign(code):
    quotation = f"“{TEXTS[code]} {TEXTS[code]}”"
    assert evident_language(forms(f"{quotation} {TEXTS['en']}"), "en") is None
    assert evident_language(forms(f"{TEXTS['en']} {quotation}"), "en") is None
    assert evident_language(forms(f"Anna wrote: {quotation}"), "en") is None


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        *[("pt", "gl"), ("de", "lb"), ("da", "fo"), ("ru", "be"), ("sr", "mk")],  # No list.
        *[("en", "pcm"), ("ru", "orv"), ("ja", "lzh")],  # Not known at all.
        *[("da", "nb"), ("da", "nn"), ("da", "sv"), ("sr", "hr")],
    ],
)
def test_a_close_relative_is_let_through(code, expected):
    assert evident_language(forms(TEXTS[code]), expected) is None


def test_a_store_without_a_list_still_refuses_another_script():
    assert evident_language(forms(TEXTS["ru"]), "eu") == "Russian"
    assert evident_language(forms(TEXTS["en"]), "ta") == "English"


def test_serbian_has_two_scripts():
    latin = "Pas spava u bašti. Deca se igraju loptom, ali on još nije ustao jer je bio umoran."
    assert evident_language(forms(latin), "sr") is None
    assert evident_language(forms(latin), "en") == evident_language(forms(TEXTS["sr"]), "en")


@pytest.mark.parametrize(("code", "read"), [("en", STEP_FORMS), ("de", MAX_FORMS)])
def test_only_the_start_is_read(code, read):
    numbered = enumerate(cycle(forms(TEXTS[code])))
    evident_language((form for _, form in numbered), "en")
    assert next(numbered)[0] == read


@given(st.lists(st.text(max_size=6), min_size=12), st.sampled_from(["en", "ru", "ta", "eu"]))
def test_noise_is_not_a_language(noise, expected):
    assert evident_language(noise, expected) is None


def test_every_listed_language_has_a_script_and_words_in_lower_case():
    written = {code for _, codes in SCRIPTS.values() for code in codes.split()}
    assert FUNCTION_WORDS.keys() <= written
    assert all(words == words.lower() for _, words in FUNCTION_WORDS.values())


@pytest.mark.parametrize("name", ["de_gsd", "en_ewt", "es_gsd", "hu_szeged", "ru_gsd"])
def test_a_treebank(name):
    text = gzip.decompress(shared(f"ud/{name}-ud-dev.conllu.gz").read_bytes()).decode()
    sentences = [re.findall(r"^\d+\t([^\t]*)", block, re.M) for block in text.split("\n\n")]
    assert not any(evident_language(sentence, name[:2]) for sentence in sentences)
    whole = (form for sentence in sentences for form in sentence)
    assert evident_language(whole, "fi") == FUNCTION_WORDS[name[:2]][0]
