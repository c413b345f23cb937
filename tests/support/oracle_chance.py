"""The seeded generator in plain integers, as a port to another language would write it."""

WORD = 0xFFFFFFFF


def finalise(word):
    """MurmurHash3's fmix32."""
    word = (word ^ word >> 16) * 0x85EBCA6B & WORD
    word = (word ^ word >> 13) * 0xC2B2AE35 & WORD
    return word ^ word >> 16


def draw(seed, *keys):
    state = 0
    for key in (seed, *keys):
        state = finalise((state ^ key & WORD) + 0x9E3779B9 & WORD)
    return state / 2**32
