"""The events that navscope itself sends or understands. A game or a script may use any other name too."""

DAMAGED = "damaged"
TARGET_LOST = "target_lost"
ATTACK_FINISHED = "attack_finished"
ACTION_FINISHED = "action_finished"
UNREACHABLE = "unreachable"
WORLD_CHANGED = "world_changed"
