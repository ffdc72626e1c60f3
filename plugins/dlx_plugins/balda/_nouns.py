"""The table of Russian nouns, and what the computer leaves out of it, by model-labelled lists.

`scripts/balda_words.py` derives the table. See `nouns/NOTICE.txt`.
"""

import functools
from collections.abc import Mapping

VOCABULARIES = {"common": 3.5, "familiar": 2.5, "all": 0.0}
"""The least frequency of a word in each."""

_OFFENSIVE = """
    АХУЙ БЛЯДЬ ВЫБЛЯДОК ГАНДОН ГОВНО ГОВНЮК ГОМИК ДАУН ДЕРЬМО ДЕРЬМОКРАТ ДРОЧЕНА ЕБАЛЬНИК ЕБЛАН ЖИД
    ЖИДЕНЕНОК ЖИДОВКА ЖОПА ЗАСРАНЕЦ КАЦАП КУРВА ЛАХУДРА ЛЯРВА МИНЕТТА МОСКАЛЬ МУДАК МУДИЛА НЕГР
    НЕГРИТОС НЕГРИТОСКА НИГГЕР ОТСОС ОХУЕНИЕ ПАДЛА ПЕДЕРАСТ ПЕРДЯНКА ПИДАРАС ПИДОР ПИДОРАС ПИЗДА
    ПИЗДЕЦ ПИЗДОБОЛ ПИНДОС ПИПИСЬКА ПИСЬКА ПОТАСКУН ПОТАСКУНЬЯ ПОТАСКУХА ПОТАСКУШКА РАЗДОЛБАЙ СИСЬКА
    СРАНЬ СРАЧ СУКА СУЧКА ТИТЬКА ТРАХАНЬЕ УБЛЮДОК ФАК ХАЧ ХЕР ХЕРИК ХЕРНЯ ХОХЛУШКА ХОХОЛ ХУЙ ХУЙНЯ
    ЧУЧМЕК ШАЛАВА ШЛЮХА ШЛЮШКА ШМАРА
"""
OFFENSIVE = frozenset(_OFFENSIVE.split())
"""Obscenities and slurs, as whole words: СКИПИДАР is innocent."""

_NAMES = """
    АДИДАС АЙБОЛИТ АЛЕНКА АЛЬБИОН АНКОРИДЖ АРИСТОН АУДИ БАЙКОНУР БАРБИ БЕЛЕБЕЙ БЕНТЛИ БИТЛ БИТЛЗ
    БОИНГ БУДДА ВАЙОМИНГ ВИКИПЕДИЯ ВИННИЦА ВКОНТАКТЕ ВОЛЬВО ВЯТКА ГАЛАТЕЯ ГЕМПШИР ГИЛЬБЕРТ ГОЛЛИВУД
    ГОМИНЬДАН ГОРДЕЙ ДАМАСК ДИАС ДЮЙМОВОЧКА ЕВРОВИДЕНИЕ ЕВРОЛИГА ЗИЛ ИНСТАГРАМ ЙОРКШИР КАБУЛ КАЗИМИР
    КАЙЛА КАЛУГА КАМАЗ КАМЕРОН КИНОТАВР КЛАРЕНС КЛЕР КОДАК КОЛЧАК КОНДРАТИЙ ЛАНКА ЛЕГО ЛИНУКС
    ЛУБЯНКА ЛЭНГЛИ МАДЛЕН МАЗ МАКДАК МАРГО МАССАНДРА МЕГАТРОН МЕССЕРШМИТТ МИРОН МИТЧЕЛЛА МИЦУБИСИ
    МОРИН МОСГОРСУД МУРЗИЛКА МЦЫРИ НЕЙЛ НИССАН НОРТРОП ОДЕР ОПЕЛЬ ОРЛЕАН ОСКАР ПАНАСОНИК ПАОЛО ПЕПСИ
    ПИНК ПОЛЛУКС ПОЛТАВЩИНА ПОРТЛАНД РАКЕЛЬ РАМБЛЕР РАПУНЦЕЛЬ РЕЙТЕР РЕНАТА РЕНО РЕПИНА РЕЮНИОН
    РОСАВТОДОР РОСПАТЕНТ РУЦКОЙ СЕЛЕНГА СИТРОЕН СКОПЬЕ СОМАЛИ СОНЬКА СТЕЛЛА СТУДЕБЕККЕР СУОМИ
    ТАГАНКА ТАЙМС ТВИТТЕР ТЕМПЛ ТИТАНИК ТУЛУЗ УАЗ УИМБЛДОН ФАЙНШТЕЙН ФАЛЬСТАФ ФАНТОМАС ФИАТ
    ФИЛАДЕЛЬФИЯ ФИЛИПС ФОРД ХОВАНЩИНА ХОГАН ХОНДА ХРИСТОС ЦЕЛЬСИЙ ЧЕБУРАШКА ШАРП ШЕЛЛ ШРИ ЩЕДРИНА
    ЭЙЗЕНХАУЭР ЭЛЕКТРОСТАЛЬ ЮЛИУС
"""
NAMES = frozenset(_NAMES.split())
"""Brands, people and places that the sources pass as common nouns."""

_SOUND = "АД АЗ АР АС ЕЖ ИЛ ОМ ОР ПА УЖ УМ УС ЩИ ЮГ ЮЗ ЮТ ЯД ЯК ЯЛ ЯР"
SOUND_TWO_LETTER_WORDS = frozenset(_SOUND.split())
"""The others of that length are mostly names of letters, notes and syllables."""


@functools.cache
def frequencies() -> Mapping[str, float]:
    """On the Zipf scale: 3 is once in a million words, and 4 ten times. 0 is "too rare to tell"."""
    import gzip
    from importlib import resources

    table = resources.files(__package__) / "nouns" / "nouns.tsv.gz"
    _heading, *rows = gzip.decompress(table.read_bytes()).decode().splitlines()
    return {word: float(zipf) for word, zipf in map(str.split, rows)}


def nouns(vocabulary: str) -> frozenset[str]:
    least = VOCABULARIES[vocabulary]
    return frozenset(word for word, zipf in frequencies().items() if zipf >= least)
