"""What the computer leaves out of OpenCorpora's nouns. Both lists are model-labelled."""

_OFFENSIVE = """
    АХУЙ БЛЯДЬ ВЫБЛЯДОК ГАНДОН ГОВНО ГОВНЮК ГОМИК ДЕРЬМО ДЕРЬМОКРАТ ДРОЧЕНА ЕБАЛЬНИК ЕБЛАН ЖИД
    ЖИДЕНЕНОК ЖИДОВКА ЖОПА ЗАСРАНЕЦ КАЦАП КУРВА ЛЯРВА МИНЕТТА МОСКАЛЬ МУДАК МУДИЛА НЕГРИТОС
    НЕГРИТОСКА НИГГЕР ОХУЕНИЕ ПАДЛА ПЕДЕРАСТ ПЕРДЯНКА ПИДАРАС ПИДОР ПИДОРАС ПИЗДА ПИЗДЕЦ ПИЗДОБОЛ
    ПИНДОС ПИПИСЬКА ПИСЬКА ПОТАСКУН ПОТАСКУНЬЯ ПОТАСКУХА ПОТАСКУШКА РАЗДОЛБАЙ СИСЬКА СРАНЬ СРАЧ
    СУКА СУЧКА ТИТЬКА ТРАХАНЬЕ УБЛЮДОК ФАК ХАЧ ХЕР ХЕРИК ХЕРНЯ ХОХЛУШКА ХУЙ ХУЙНЯ ЧУЧМЕК ШАЛАВА
    ШЛЮХА ШЛЮШКА ШМАРА
"""
OFFENSIVE = frozenset(_OFFENSIVE.split())
"""Obscenities and slurs, as whole words: СКИПИДАР is innocent."""

_SOUND = "АД АЗ АР АС ЕЖ ИЛ ОМ ОР ПА УЖ УМ УС ЩИ ЮГ ЮЗ ЮТ ЯД ЯК ЯЛ ЯР"
SOUND_TWO_LETTER_WORDS = frozenset(_SOUND.split())
"""The others of that length are mostly names of letters, notes and syllables."""
