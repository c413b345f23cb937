"""Small mesh, mask and graph files, and ways to read and to damage them."""

import random
import re
from io import BytesIO

import numpy as np
import shapely
from PIL import Image

from navscope.model.importers.levels import import_level
from navscope.model.project.editor_state import ImportChoices

# A floor of two quads with vertices of their own, a ramp up from it, and a deck back over the floor.
HOUSE_OBJ = """# house
mtllib house.mtl
o floor
v 0 0 0
v 4 0 0
v 4 0 4
v 0 0 4 1.0
vt 0 0
vn 0 1 0
f 1/1/1 2/1/1 3/1/1 4/1/1
v 4.00001 0 0
v 8 0 0 0.5 0.5 0.5
v 8 0 4
v 4 0 4
f -4//1 -3//1 \\
  -2//1 -1//1 # the east half
o upper storey
g ramp
v 8 3 10
v 4 3 10
f 3/1 7/1 9/1 10/1
g deck
v 0 3 10
v 0 3 1
v 3 3 1
f 10 11 12 13
"""

# A square of four triangles round a middle vertex, in each version. In version 3 the south one is solid.
SQUARE_V2 = """mesh
2
5 4
0 0 3 0 3 -1
4 0 3 1 0 -1
4 4 3 2 1 -1
0 4 3 3 2 -1
2 2 4 0 1 2 3
3 0 1 4 3 -1 1
3 1 2 4 0 -1 2
3 2 3 4 1 -1 3
3 3 0 4 2 -1 0
"""
SQUARE_V3 = """mesh
3
5 4
0 0
4 0
4 4
0 4
2 2
0 3 1 2 5 -4 0 -2
1 3 2 3 5 -1 0 3
1 3 3 4 5 2 0 4
1 3 4 1 5 3 0 -1
"""

# Two 20 x 10 regions: one turned a quarter and doubled under a moved parent, one under a node with no place.
YARD_TSCN = """[gd_scene load_steps=3 format=3 uid="uid://yard"]

[sub_resource type="GDScript" id="GDScript_1"]
script/source = "extends Node
[node name=\\"Fake\\" type=\\"NavigationRegion2D\\"]
func _ready(): print(\\"(\\") ; [
"

[sub_resource type="NavigationPolygon" id="NavigationPolygon_1"]
vertices = PackedVector2Array(0, 0, 20, 0, 20, 10, 0, 1e+01)
polygons = Array[PackedInt32Array]([PackedInt32Array(0, 1, 2, 3)])
outlines = Array[PackedVector2Array]([PackedVector2Array(0, 0, 20, 0, 20, 10, 0, 10)])

[node name="Yard" type="Node2D" groups=["a=b", "c]"]]
position = Vector2(100, 0) ; a comment
metadata/notes = {
"to do": [1, 2]
}

[node name="Wing" type="Node2D" parent="."]
rotation = 1.5707963
scale = Vector2(2, 2)

[node name="Côté" type="NavigationRegion2D" parent="Wing"]
position = Vector2(5, 0)
navigation_polygon = SubResource("NavigationPolygon_1")

[node name="Loose" type="Node" parent="."]

[node name="Hall" type="NavigationRegion2D" parent="Loose"]
navigation_polygon = SubResource("NavigationPolygon_1")
"""

SLOPE_TRES = """[gd_resource type="NavigationMesh" format=2]

[resource]
vertices = PoolVector3Array( 0, 0, 0, 4, 0, 0, 4, 1, 2, 0, 0, 0, 4, 1, 2, 0, 1, 2 )
polygons = [ PoolIntArray( 0, 1, 2 ), PoolIntArray( 3, 4, 5 ) ]
"""

ROADS_GRAPHML = """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="d0" for="node" attr.name="x" attr.type="double"/>
<key id="d1" for="node" attr.name="y" attr.type="double"><default>0</default></key>
<key id="d2" for="edge" attr.name="cost" attr.type="double"/>
<key id="d3" for="edge" attr.name="weight" attr.type="double"/>
<graph id="roads" edgedefault="directed">
<node id="a"><data key="d0">0</data></node>
<node id="b"><data key="d0">3</data></node>
<node id="ç"><data key="d0">3</data><data key="d1">4</data></node>
<node id="d"><data key="d0">13</data><data key="d1">4</data></node>
<edge source="a" target="b"/>
<edge source="b" target="a"/>
<edge source="b" target="ç"><data key="d2">2</data><data key="d3">99</data></edge>
<edge source="ç" target="b"/>
<edge source="a" target="ç"><data key="d3">15</data></edge>
<edge source="ç" target="d" directed="false"/>
</graph>
</graphml>
"""

PLAN = np.array([[1, 1, 1, 0, 0], [1, 0, 0, 0, 0], [0, 0, 0, 1, 0]], bool)


def png(picture, **options):
    picture = Image.fromarray(picture) if isinstance(picture, np.ndarray) else picture
    picture.save(data := BytesIO(), "PNG", **options)
    return data.getvalue()


def read(folder, name, content, **choices):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return import_level(folder / name, ImportChoices.parse(choices))


def outlines(reading):
    mesh = reading.level.navigation
    return [shapely.Polygon([mesh.vertices[corner] for corner in face]) for face in mesh.faces]


def mutations(content, count, chance=None):
    """Seeded damage: a cut, a lost or repeated piece, or a word changed for an awkward one."""
    data, chance = content.encode() if isinstance(content, str) else content, chance or random.Random(6)
    awkward = [b"", b"0", b"-1", b"2", b"0.5", b"nan", b"1e300", b"9" * 30, b'"', b"(", b"]", b"<", b"\0", b"\xff"]
    words = [match.span() for match in re.finditer(rb"[\w.]+", data)]
    numbers = [match.span() for match in re.finditer(rb"\b[\d.]+\b", data)] or words
    for _ in range(count):
        start = chance.randrange(len(data))
        end = start + chance.randrange(1, 40)
        first, last = chance.choice(chance.choice([words, numbers]))
        swapped = data[:first] + chance.choice(awkward) + data[last:]
        yield chance.choice([data[:start], data[:start] + data[end:], data[:end] + data[start:], *[swapped] * 4])
