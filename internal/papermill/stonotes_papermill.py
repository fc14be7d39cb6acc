"""Lets papermill set the parameters of a notebook for the stonotes kernel.

papermill has no plug-in point for translators, but it imports every engine at
start-up. So this module offers papermill's usual engine under another name,
and registers its translator while being imported.
"""

import json
import math
import re
from collections.abc import Mapping

from papermill.engines import NBClientEngine as Engine
from papermill.exceptions import PapermillException
from papermill.models import Parameter
from papermill.translators import Translator, papermill_translators

__all__ = ["Engine"]

# One declaration to a line: `name := value` or `var name type = value`, then any comment.
DECLARATION = re.compile(
    r"^(?:(?P<short>\w+)[ \t]*:=|var (?P<name>\w+)(?P<type>[^=\n]*?)(?:=|$))"
    r"(?P<default>.*?)(?:[ \t]//(?P<help>.*))?$",
    re.MULTILINE,
)

ELEMENT_TYPES: dict[frozenset[type], str] = {
    frozenset([str]): "string",
    frozenset([bool]): "bool",
    frozenset([int]): "int",
    frozenset([float]): "float64",
    frozenset([int, float]): "float64",
}


def literal(value: object) -> str:
    """Spell a value in Go. Constants are untyped, so variables keep their declared types."""
    if value is None or value == []:
        return "nil"
    if isinstance(value, list):
        element = ELEMENT_TYPES.get(frozenset(map(type, value)))
        if element is not None:
            return f"[]{element}{{{', '.join(map(literal, value))}}}"
    elif isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        # JSON spells these as Go does, but Go allows no byte order mark in source.
        return json.dumps(value, ensure_ascii=False).replace("\ufeff", r"\ufeff")
    raise PapermillException(
        f"cannot pass {value!r} to Go: use text, a finite number, a boolean or a list of one kind"
    )


class GoTranslator(Translator):
    @classmethod
    def codify(cls, parameters: Mapping[str, object], comment: str = "Parameters") -> str:
        lines = [f"// {comment}"]
        for name, value in parameters.items():
            if not name.isidentifier():
                raise PapermillException(f"{name!r} is not the name of a Go variable")
            # papermill's own parameters, such as those of --inject-paths, are declared nowhere.
            operator = ":=" if name.startswith("PAPERMILL_") else "="
            lines.append(f"{name} {operator} {literal(value)}")
        return "\n".join(lines)

    @classmethod
    def inspect(cls, parameters_cell: Mapping[str, str]) -> list[Parameter]:
        return [
            Parameter(
                name=found["short"] or found["name"],
                inferred_type_name=(found["type"] or "").strip() or "None",
                default=found["default"].strip(),
                help=(found["help"] or "").strip(),
            )
            for found in DECLARATION.finditer(parameters_cell["source"])
        ]


papermill_translators.register("stonotes", GoTranslator)
