"""The triangles of glTF and OBJ files, and what is said of those that cannot be read."""

import numpy as np
import pytest
import shapely
from support.buildings import box_triangles
from support.gltf_files import Gltf
from support.mesh_files import mutations

from navscope.model import InputError
from navscope.model.level.model_files import read_model, stamp_of

CUBE = box_triangles([(0, 0, 0, 1, 1, 1)])
QUARTER_TURN = [0, 0, 0.5**0.5, 0.5**0.5]  # This takes +x to +y.


def cube_file():
    file = Gltf()
    file.node(name="crate", mesh=file.mesh(file.primitive(CUBE, range(36))))
    return file


def box_of(triangles):
    return pytest.approx([*triangles.min(axis=(0, 1)), *triangles.max(axis=(0, 1))], abs=1e-4)


def volume(triangles):
    """It is negative if they face inward."""
    return pytest.approx(np.linalg.det(triangles).sum() / 6, abs=1e-4)


@pytest.mark.parametrize("name", ["a.glb", "a.gltf"])
def test_instances_are_placed_by_all_that_they_hang_from_and_face_outward(tmp_path, name):
    file = cube_file()
    child = file.node(root=False, name="crate", mesh=0, translation=[2, 0, 0], scale=[-1, 2, 3])
    file.node(name="rig", camera=0, children=[child], translation=[10, 0, 0], rotation=QUARTER_TURN)
    file.node(name="lifted", mesh=0, matrix=[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1])
    file.node(root=False, name="in no scene", mesh=0)
    model = read_model(file.write(tmp_path / name))
    assert [box_of(one.triangles) for one in model.nodes] == [
        [0, 0, 0, 1, 1, 1],
        [8, 1, 0, 10, 2, 3],
        [0, 0, 5, 1, 1, 6],
    ]
    assert [volume(one.triangles) for one in model.nodes] == [1, 6, 1]
    assert model.counts() == {"crate": 24, "rig": 12, "lifted": 12}
    assert (len(model.without(["rig"])), len(model.without(["crate"]))) == (24, 12)


def test_gpu_instances_are_placed(tmp_path):
    file = cube_file()
    given = {"TRANSLATION": [(0, 0, 0), (5, 0, 0)], "ROTATION": [(0, 0, 0, 1), QUARTER_TURN]}
    attributes = {name: file.accessor(rows) for name, rows in (given | {"SCALE": [(1, 1, 1), (2, 1, -1)]}).items()}
    file.header["nodes"][0] |= {"extensions": {"EXT_mesh_gpu_instancing": {"attributes": attributes}}}
    file.header["nodes"][0]["translation"] = [0, 0, 10]
    triangles = read_model(file.write(tmp_path / "a.glb")).without(())
    assert (box_of(triangles[12:]), volume(triangles)) == ([4, 0, 9, 5, 2, 10], 3)


@pytest.mark.parametrize("indices", [None, range(6)])
def test_a_strip_faces_one_way_and_lines_are_left_out(tmp_path, indices):
    file, corners = Gltf(), [(x, y, 0) for x in range(3) for y in (1, 0)]
    file.node(mesh=file.mesh(file.primitive(corners, indices, mode=5), file.primitive(corners, mode=1)))
    a, b, c = read_model(file.write(tmp_path / "a.glb")).without(()).transpose(1, 0, 2)
    assert np.cross(b - a, c - a).tolist() == [[0, 0, 1]] * 4


def test_quantized_positions_are_read_and_a_file_needs_no_scene(tmp_path):
    file = Gltf()
    positions = file.accessor(CUBE.reshape(-1, 3) * 32767, "int16", normalized=True)
    file.node(mesh=file.mesh({"attributes": {"POSITION": positions}}), scale=[2, 2, 2])
    del file.header["scenes"]
    assert volume(read_model(file.write(tmp_path / "a.glb")).without(())) == 8


def test_a_buffer_beside_it_is_read_again_when_it_changes(tmp_path):
    file, buffer = cube_file(), tmp_path / "my level.bin"
    path = file.write(tmp_path / "a.gltf", "my%20level.bin")
    with pytest.raises(InputError, match=r'the buffer "my level\.bin" is missing'):
        read_model(path)
    buffer.write_bytes(file.data)
    assert volume(read_model(path).without(())) == 1
    before = stamp_of(str(path))
    buffer.write_bytes(file.data[:100])
    assert stamp_of(str(path)) != before
    with pytest.raises(InputError, match="is cut off: it has 100 of its 576 bytes"):
        read_model(path)


@pytest.mark.parametrize("start", ["file://", ""])
def test_a_uri_that_is_not_relative_is_not_followed(tmp_path, start):
    (tmp_path / "a.bin").write_bytes(cube_file().data)
    with pytest.raises(InputError, match="not a file beside the model"):
        read_model(cube_file().write(tmp_path / "a.gltf", start + (tmp_path / "a.bin").as_posix()))


def many_instances(file):
    mesh = file.mesh(file.primitive(CUBE, np.zeros(30_000)))
    for _ in range(400):
        file.node(mesh=mesh)


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda file: file.header.update(extensionsRequired=["KHR_draco_mesh_compression"]), "compressed with Draco"),
        (lambda file: file.header.update(extensionsRequired=["EXT_meshopt_compression"]), "compressed with meshopt"),
        (lambda file: file.header.update(asset={"version": "1.0"}), "export it as glTF 2"),
        (lambda file: file.node(name="bad", mesh=file.mesh(file.primitive(CUBE * np.nan))), '"bad" is not a finite'),
        (lambda file: file.node(mesh=file.mesh(file.primitive(CUBE, [0, 1, 99]))), "uses vertex 99"),
        (lambda file: file.node(mesh=file.mesh(file.primitive(CUBE, mode=6))), "triangle fans"),
        (lambda file: file.node(name="ring", children=[1]), '"ring" hangs from two nodes, or from itself'),
        (lambda file: file.header["scenes"][0].update(nodes=[]), "no triangles"),
        (many_instances, "4,000,012 triangles is past the limit"),
    ],
    ids=range(9),
)
def test_a_fault_is_named(tmp_path, damage, words):
    damage(file := cube_file())
    with pytest.raises(InputError, match=words):
        read_model(file.write(tmp_path / "a.glb"))


@pytest.mark.parametrize("length", [0, 10, 100, -4])
def test_a_cut_file_is_named(tmp_path, length):
    path = cube_file().write(tmp_path / "a.glb")
    path.write_bytes(path.read_bytes()[:length])
    with pytest.raises(InputError, match="cut off"):
        read_model(path)


@pytest.mark.parametrize("suffix", [".glb", ".gltf"])
def test_damage_gives_triangles_or_a_message(tmp_path, suffix):
    refusals = 0
    for number, content in enumerate(mutations(cube_file().write(tmp_path / f"a{suffix}").read_bytes(), 200)):
        (path := tmp_path / f"{number}{suffix}").write_bytes(content)
        try:
            assert np.isfinite(read_model(path).without(())).all()
        except InputError:
            refusals += 1
    assert refusals > 50


def test_an_obj_has_objects_groups_and_negative_indices(write):
    faces = [f"v 0 0 {z}\nv 1 0 {z}\nv 1 1 {z}\nv 0 1 {z}\nf -4 -3 -2 -1\n" for z in range(4)]
    model = read_model(write(f"{faces[0]}o west wing\n{faces[1]}g roof props\n{faces[2]}o yard\n{faces[3]}", "a.obj"))
    assert model.counts() == {"west wing": 4, "roof": 2, "props": 2, "yard": 2}
    assert set(model.without(["west wing"])[..., 2].ravel()) == {0, 3}
    assert set(model.without(["props", "yard"])[..., 2].ravel()) == {0, 1}


@pytest.mark.parametrize("seed", range(6))
def test_a_concave_polygon_is_filled_exactly_and_keeps_its_winding(write, seed):
    angles, way = np.arange(9) * 2 * np.pi / 9, (1, -1)[seed % 2]
    ring = np.column_stack([np.cos(angles), np.sin(angles)]) * np.random.default_rng(seed).uniform(1, 9, (9, 1))
    corners = np.roll(np.pad(ring[::way], ((0, 0), (0, 1))), seed, axis=1)
    text = "".join(f"v {x} {y} {z}\n" for x, y, z in corners) + "f 1 2 3 4 5 6 7 8 9\n"
    a, b, c = np.roll(read_model(write(text, "a.obj")).without(()), -seed, axis=2).transpose(1, 0, 2)
    areas = np.cross(b - a, c - a)[:, 2] * way / 2
    assert areas.min() > 0
    assert areas.sum() == pytest.approx(shapely.Polygon(ring).area)
