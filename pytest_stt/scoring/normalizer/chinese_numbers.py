"""Chinese numerals, which cn2an turns into digits."""

import re
from decimal import Decimal

from cn2an import cn2an

_NAMES = "零一二三四五六七八九十"
_DIGITS = str.maketrans(_NAMES[:10] + "幺", "01234567891")
_POWERS = {"万": 4, "亿": 8, "万亿": 12}

_NUMERAL = "[零一二两三四五六七八九十百千万亿幺]"
# `三点五十` and `三点五分` are times, and `一点一点` is "bit by bit".
_DECIMALS = "点[零一二三四五六七八九]+(?![零一二三四五六七八九十百千分刻点])"
_NUMBER = re.compile(
    rf"(?P<percent>百分之)?(?P<whole>{_NUMERAL}+)(?P<decimals>{_DECIMALS})?(?P<scale>万亿|万|亿)?"
)
_SCALED_DIGITS = re.compile(r"(?<![\d.])(\d+(?:\.\d+)?)(万亿|万|亿)(?!\d)")
_SMALL_NUMBER = re.compile(r"(?<![\d.-])(?:10|\d)(?![\d.%])")
_LONGEST_AMOUNT = 32


def read_chinese_numbers(text: str) -> str:
    """Numbers above ten become digits. The rest become characters, as most are parts of words."""
    text = _SCALED_DIGITS.sub(lambda amount: _scaled(*amount.groups()), text)
    text = _NUMBER.sub(_in_digits, text.replace("〇", "零"))
    return _SMALL_NUMBER.sub(lambda number: _NAMES[int(number[0])], text)


def small_numbers(text: str) -> set[str]:
    """The characters that this text's digits may have become."""
    return {_NAMES[int(number)] for number in re.findall(r"(?<!\d)(?:10|\d)(?!\d)", text)}


def _in_digits(number: re.Match[str]) -> str:
    whole = number["whole"]
    is_amount = number["percent"] or number["decimals"]
    digits = _whole_number(whole) if is_amount or len(whole) > 1 else None
    if digits is None:
        return "100%" if number[0] == "百分之百" else number[0]
    digits += (number["decimals"] or "").replace("点", ".").translate(_DIGITS)
    if number["scale"]:
        digits = _scaled(digits, number["scale"])
    return digits + ("%" if number["percent"] else "")


def _whole_number(numerals: str) -> str | None:
    digits = numerals.translate(_DIGITS)
    if digits.isdecimal():
        # `三四` is "three or four", but `零五` and `二零一一` are read digit by digit.
        return None if len(digits) == 2 and digits[0] != "0" else digits
    if len(numerals) > _LONGEST_AMOUNT:
        return None
    try:
        return str(cn2an(numerals, "normal"))
    except (ValueError, KeyError):  # a word such as `万一`, or an estimate such as `二三十`
        return None


def _scaled(digits: str, scale: str) -> str:
    return format(Decimal(f"{digits}e{_POWERS[scale]}"), "f")
