"""The quality of the estimates that a four-method world gets."""

from support.judging import QUERY_TEMPLATES, share_good

LEVELS = ("courtyard", "cover", "door", "sniper", "arena")


def main():
    """Of 100 random situations on five levels, those in which a template's pick is as good as the level's own."""
    for navigation in ("grid", "mesh"):
        levels = [(name, None if navigation == "grid" else navigation) for name in LEVELS]
        shares = {name: share_good(name, levels, 100) for name in QUERY_TEMPLATES}
        print(f"  {navigation}:", ", ".join(f"{name} {share:.0%}" for name, share in shares.items()), flush=True)
