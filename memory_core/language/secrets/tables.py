"""Secrets in a column, which only its heading names: in CSV, a Markdown table or an SQL insert."""

from collections.abc import Iterator

import regex as re

from memory_core.language.secrets.names import Kind, read_name
from memory_core.language.secrets.shape import Shape, looks_chosen
from memory_core.language.segments import Span

_TABLE = r"""(?m)^(?P<head>[\w\ "']{0,40}+(?P<bar>[,;|\t])[\w\ "',;|\t-]{1,300}+)\r?
    (?:\n(?P<row>(?=[^\n]{0,200}?(?P=bar))[^\n]{1,2000}+))++"""
_INSERT = r"""\((?P<head>[\w\s"`]{1,60}+(?P<bar>,)[\w\s"`,]{1,1000}+)\)\s{0,40}(?i:values)
    (?:[\s,]{0,40}\((?P<row>(?:'[^'\n]{0,500}'|\(\)|[^'()]){1,2000}+)\))++"""
_CELL_BY_BAR = {
    bar: re.compile(rf"""(?:\A|[{bar}])[ \n]*+(?|"([^"]*)"|'([^']*)'|`([^`]*)`|([^{bar}]*?))[ \r\n]*+(?=[{bar}]|\Z)""")
    for bar in ",;|\t"
}


class Table(Shape):
    def find(self, text: str) -> Iterator[Span]:
        for table in self.matches(text):
            cell = _CELL_BY_BAR[table["bar"]]
            names = [read_name(head[1].strip()) for head in cell.finditer(table["head"])]
            secret = [at for at, name in enumerate(names) if name.kind >= Kind.TOKEN and not name.is_qualified]
            for start, stop in table.spans("row") if secret else ():
                cells = list(cell.finditer(text[start:stop]))
                for at in secret if len(cells) == len(names) else ():
                    if looks_chosen(cells[at][1]):
                        yield start + cells[at].start(1), start + cells[at].end(1)


SHAPES = (Table("pass pwd secret token key", _TABLE), Table("insert", _INSERT))
