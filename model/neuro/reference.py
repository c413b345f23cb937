"""The reference controller: the example of M. Tim Jones, AI Application Programming (2003), Table 5.1."""

from .controller import NetworkController, UtilityController

_INPUTS = [
    {"name": "health", "max": 2},
    {"name": "knife"},
    {"name": "gun"},
    {"name": "enemies", "max": 3, "sense": "enemies"},
]
_ACTIONS = ["attack", "run", "wander", "hide"]

# Each example is health, knife, gun and enemies as four digits, and then the action.
_ROWS = """
2000 wander  2001 wander  2011 attack  2012 attack  2102 hide  2101 attack
1000 wander  1001 hide    1011 attack  1012 hide    1102 hide  1101 hide
0000 wander  0001 hide    0011 hide    0012 run     0102 run   0101 hide
"""


def reference_network() -> NetworkController:
    words = _ROWS.split()
    examples = [
        {"inputs": list(map(int, digits)), "action": action}
        for digits, action in zip(words[::2], words[1::2], strict=True)
    ]
    return NetworkController.parse({"inputs": _INPUTS, "actions": _ACTIONS, "examples": examples})


def reference_utility() -> UtilityController:
    """A utility table over the reference network's inputs, which behaves in much the same way."""
    someone = {"range": [0, 1]}
    scores = [
        ("attack", "health", {"weight": 0.9}),
        ("attack", "knife", {"weight": 0.3}),
        ("attack", "gun", {"weight": 0.65}),
        ("run", "health", {"weight": 0.7, "prefer": "low"}),
        ("run", "enemies", {"weight": 0.7, "range": [0, 2]}),
        ("wander", "enemies", {"weight": 2, "prefer": "low"} | someone),
        ("hide", "health", {"weight": 0.2, "prefer": "low"}),
        ("hide", "enemies", {"weight": 0.97} | someone),
    ]
    considerations = [{"action": action, "input": name, "score": score} for action, name, score in scores]
    return UtilityController.parse({"inputs": _INPUTS, "actions": _ACTIONS, "considerations": considerations})
