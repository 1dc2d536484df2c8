"""Results that print as a table, in text and in a notebook."""

from colorcore.base.errors import one_line

# The lines of a title, and rows of cells. The first row has the headings, and a name comes last.
Sheet = tuple[list[str], list[list[str]]]


def as_text(title: list[str], rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)][:-1]
    lines = ["  ".join([*map(str.rjust, row, widths), row[-1]]) for row in rows]
    return "\n".join(map(one_line, [*title, *lines]))


class Printed:
    def _sheet(self) -> Sheet:
        raise NotImplementedError

    def __repr__(self) -> str:
        return as_text(*self._sheet())

    def _repr_html_(self) -> str:
        from html import escape

        title, rows = self._sheet()
        lines = [
            "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row)
            for tag, row in zip(["th"] + ["td"] * len(rows), rows, strict=False)
        ]
        body = "".join(f"<tr>{line}</tr>" for line in lines)
        return f"<table><caption>{'<br>'.join(map(escape, title))}</caption>{body}</table>"
