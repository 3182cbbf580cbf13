"""Made-up people: every pairing of these given and family names."""

from functools import cache

_GIVEN = """Aaliyah Adam Aiko Alice Amara Andre Anika Arjun Beatriz Björn Carlos Chen Chloé Daniel Deepa Diego Elena
Emeka Emma Farah Felix François Grace Hassan Hugo Imani Inés Isaac Ivana Jamal José Julia Kenji Lars Layla Liam Lucia
Malik Marta Mei Nadia Noah Olga Oscar Priya Rafael Renée Rosa Samir Sofia Søren Tariq Tessa Victor Wanjiru Yusuf Zoë"""
# The last few are spelled in ways that blind title-casing breaks.
_FAMILY = """Abbott,Adeyemi,Andersson,Baker,Banerjee,Bianchi,Brooks,Castillo,Chowdhury,Cohen,Dubois,Eriksen,Fernández,\
Fischer,García,Gupta,Haddad,Hansen,Hughes,Ibrahim,Ito,Jensen,Kaplan,Khan,Kowalski,Lefèvre,Lindqvist,Mendoza,Mensah,\
Moreau,Müller,Murphy,Nakamura,Nguyen,Novak,Núñez,O'Brien,Okafor,Park,Patel,Petrov,Reyes,Rossi,Sato,Schröder,Silva,\
Singh,Tanaka,Torres,Walsh,Weber,Wong,Yilmaz,Zhang,McAllister,McKenzie,DeLuca,de Vries,van Dijk"""


@cache
def full_names(family_first: bool) -> tuple[str, ...]:
    pattern = "{1}, {0}" if family_first else "{0} {1}"
    return tuple(pattern.format(given, family) for given in _GIVEN.split() for family in _FAMILY.split(","))


def reordered(name: str) -> str:
    """The name with its given and family parts the other way round."""
    if ", " in name:
        family, given = name.split(", ")
        return f"{given} {family}"
    given, family = name.split(" ", 1)
    return f"{family}, {given}"
