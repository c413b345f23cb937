"""What Godot's classes of node are. Those of Godot 3 are given their present names."""

import re
from functools import cache
from typing import Literal

Space = Literal["2D", "3D", "control", ""]

_RENAMED = {
    "Spatial": "Node3D",
    "Position2D": "Marker2D",
    "Position3D": "Marker3D",
    "KinematicBody": "CharacterBody3D",
    "KinematicBody2D": "CharacterBody2D",
    "NavigationMeshInstance": "NavigationRegion3D",
    "NavigationPolygonInstance": "NavigationRegion2D",
    "Navigation": "Node3D",
    "Navigation2D": "Node2D",
    "YSort": "Node2D",
    "Sprite": "Sprite2D",
    "AnimatedSprite": "AnimatedSprite2D",
    "Particles": "GPUParticles3D",
    "CubeMesh": "BoxMesh",
}
_GAINED_3D = re.compile(
    r"(Static|Rigid|Vehicle|Soft)Body|Area|Collision(Shape|Polygon)|(Multi)?MeshInstance|Camera|Skeleton|BoneAttachment"
    r"|Path(Follow)?|RayCast|SpringArm|(Omni|Spot|Directional)Light|CPUParticles|RemoteTransform|Listener"
    r"|Visibility(Notifier|Enabler)|CSG[A-Za-z]+(?<!3D)|(Box|Sphere|Capsule|Cylinder|Convex\w+|Concave\w+|HeightMap)Shape"
)
_PLACELESS = re.compile(
    r"Node|WorldEnvironment|Timer|Tween|Animation\w+|AudioStreamPlayer|HTTPRequest|ResourcePreloader|CanvasLayer"
    r"|ParallaxBackground|(Sub)?Viewport|Window|Multiplayer\w+|NavigationAgent\w*|ShaderGlobalsOverride|StatusIndicator"
    r"|InstancePlaceholder|NavigationObstacle|SkeletonIK"
)
_IN_2D = re.compile(r"\w+2D|TileMap(Layer)?|ParallaxLayer|CanvasModulate|CanvasGroup|BackBufferCopy|TouchScreenButton")
_CONTROL = re.compile(
    r"\w*(Control|Container|Rect|Button|Label|Panel|Bar|Edit|Slider|Separator|List|Tree|Box|Picker|Progress|Dialog|Tabs)"
    r"|Popup\w*|Graph\w+|Video\w*Player"
)
# These are seen or heard, or only watch, and have no bearing on where an agent can walk or look.
_HARMLESS = re.compile(
    r"Node[23]D|\w*(Light|Camera|Particles|Audio|Listener|Sprite|Visib|Probe|Joint|Cast|Occluder|Skeleton|Bone)\w*"
    r"|(Label|Line|Polygon|SpringArm|RemoteTransform|PathFollow|Parallax|VehicleWheel|LookAtModifier)[23]D"
    r"|(Multi)?MeshInstance2D|Decal|FogVolume|VoxelGI|BakedLightmap|Canvas\w+|ParallaxLayer|BackBufferCopy"
    r"|TouchScreenButton|XR\w+|RootMotionView"
)


@cache
def present_name(kind: str) -> str:
    return _RENAMED.get(kind) or kind + "3D" * bool(_GAINED_3D.fullmatch(kind))


@cache
def space_of(kind: str) -> Space:
    """A node is placed by its parent only if the two are of one space. Controls and 2D nodes share theirs."""
    if _PLACELESS.fullmatch(kind):
        return ""
    return "2D" if _IN_2D.fullmatch(kind) else "control" if _CONTROL.fullmatch(kind) else "3D"


@cache
def is_harmless(kind: str) -> bool:
    return space_of(kind) in ("", "control") or bool(_HARMLESS.fullmatch(kind))
