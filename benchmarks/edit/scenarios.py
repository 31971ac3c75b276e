"""The ten scenarios of Table 3 in Lau, Domingos and Weld (2003), as traces of actions on invented texts."""

import re
from dataclasses import dataclass

NAMES = ["Ines Marlow", "Bo Li", "Pablo de la Cruz", "Liv Berg", "Mary Ann Ng", "Con Shea", "Eva Ortiz"]
WORDS = ["oak", "willow", "ash", "hornbeam", "elm", "rowan", "yew"]
NUMBERS = [12, 7, 340, 5, 88, 1021, 9]
ROWS = list(zip(NAMES, WORDS, NUMBERS, strict=True))


@dataclass
class Scenario:
    """A step is an action's name, then its text or a pattern for the next position that it goes to."""

    text: str
    steps: list[str]
    paper: str

    def trace(self) -> tuple[list[dict[str, object]], str]:
        """All the actions of the task, and the text that they leave."""
        text, cursor, anchor, clipboard = self.text, 0, 0, ""
        actions: list[dict[str, object]] = []
        for repetition in range(1000):
            for step in self.steps:
                name, _, argument = step.partition(" ")
                if name in ("move", "select", "delete"):
                    found = re.compile(argument, re.MULTILINE).search(text, cursor)
                    if not found:
                        return actions, text
                    actions.append({"action": name, "to": found.end()})
                    anchor, cursor = found.end() if name == "move" else cursor, found.end()
                    if name != "delete":
                        continue
                typed = argument.replace("#", str(repetition)) if name == "insert" else ""
                if name != "delete":
                    actions.append({"action": name, "text": typed} if typed else {"action": name})
                if name == "cut":
                    clipboard = text[anchor:cursor]
                typed = clipboard if name == "paste" else typed
                text = text[:anchor] + typed + text[cursor:]
                anchor = cursor = anchor + len(typed)
        raise ValueError("the scenario does not end")


def lines(template: str, head: str = "") -> str:
    return head + "".join(template.format(name=name, word=word, n=n) + "\n" for name, word, n in ROWS)


SCENARIOS = {
    "columns": Scenario(
        lines("{word} {n} x{n}", "\n"),
        ["move \n(?=.)", "select (?= )", "cut", "delete  ", "move $", "insert  ", "paste"],
        "7 of 98, 1",
    ),
    "addressbook": Scenario(
        lines("{name}, {n} {word} Road, Leeds"),
        [
            "move (?=, )",
            "delete , ",
            "insert \n",
            "move (?=, )",
            "delete , ",
            "insert \n",
            "move $",
            "insert \n",
        ],
        "27 of 84, 1.93",
    ),
    "grades": Scenario(
        lines("{name}; {word}@example.org; {n}"), ["move (?=;)", r"delete (?= \d)"], "2 of 14, 1"
    ),
    "commentstyle": Scenario(
        lines("int {word} = {n}; /* for {name} */"),
        [r"move (?=/\*)", r"delete /\*", "insert //", r"move (?= \*/)", "delete $"],
        "5 of 25, 1",
    ),
    "html-to-latex": Scenario(
        lines("Write <{word}> for {name}."),
        ["move (?=[<>])", "insert $", "move .", "insert $"],
        "7 of 56, 0.875",
    ),
    "bindings": Scenario(
        lines('  bind({word}, "{name}", run({n}))'),
        [r"move (?=bind\()", r"delete \(", "move (?=,)", "delete , ", "insert :on("],
        "39 of 77, 5.57",
    ),
    "game-score": Scenario(
        lines("{name} {n}, {word} 3.", "\n"),
        [
            *["move \n(?=.)", "insert GameScore[winner '", r"move (?= \d)", "delete  ", "select , ", "cut"],
            *["insert '; loser '", r"move (?= \d)", "insert '; scores [", "delete  ", "paste"],
            *[r"move (?=\.$)", "insert ]]"],
        ],
        "34 of 98, 2.43",
    ),
    "country-codes": Scenario(
        lines("<tr><td>{name}</td><td>{n}</td></tr>", "<table>\n"),
        [
            "move (?=<tr>)",
            "delete <td>",
            "move (?=</td>)",
            "delete <td>",
            "insert , ",
            "move (?=</td>)",
            "delete $",
        ],
        "8 of 32, 1",
    ),
    "pickle-array": Scenario(
        lines("{n}", "(l\n"), [r"move \n(?=\d)", "insert aI", "move $", "insert \np#"], "73 of 468, 18.25"
    ),
    "xml-attribute": Scenario(
        lines("<tree>\n  <name>{word}</name>\n</tree>", "<wood>\n"),
        [
            "move <tree(?=>)",
            "delete <name>",
            'insert  name="',
            "move (?=</name>)",
            "delete </tree>",
            'insert "/>',
        ],
        "8 of 192, 1",
    ),
}
