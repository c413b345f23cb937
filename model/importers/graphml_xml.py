"""GraphML as other tools write it, reduced to the plain kind that networkx reads."""

from typing import TYPE_CHECKING
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from ..declare.errors import InputError, check_limit, check_unique, quoted
from ..level.navgraphs import LINK_LIMIT, WAYPOINT_LIMIT
from .foreign import parse_xml

if TYPE_CHECKING:
    import networkx as nx

_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
_USED = ("x", "y", "z", "pos", "lon", "lat", "cost", "weight", "two_way", "crs", "up", "y_axis", "drawn")
_SPELLINGS = (
    {f"{word}{axis}": axis for word in ("pos", "position", "coord", "coordinate") for axis in "xyz"}
    | {f"{axis}{word}": axis for word in ("pos", "position", "coord", "coordinate") for axis in "xyz"}
    | dict.fromkeys(("position", "coords", "coordinates", "location", "xy"), "pos")
    | {"longitude": "lon", "lng": "lon", "latitude": "lat", "yaxis": "y_axis"}
)

Attributes = dict[str, str]


class Document:
    def __init__(self, text: str) -> None:
        self._root = _parse(text)
        keys = self._root.findall("key")
        self._names = {key.get("id"): _plain_name(key.get("attr.name") or key.get("id", "")) for key in keys}
        self._defaults = {
            kind: {
                self._names[key.get("id")]: default
                for key in keys
                if key.get("for", "all") in (kind, "all") and (default := key.findtext("default", "").strip())
            }
            for kind in ("graph", "node", "edge")
        }
        graphs = enumerate(self._root.findall("graph"), 1)
        self.graphs = {graph.get("id") or f"graph_{number}": graph for number, graph in graphs}
        if not self.graphs:
            raise InputError("the file has no <graph>")

    def graph(self, name: str) -> "nx.MultiDiGraph":
        """Nested graphs are flattened, attributes are text, and an undirected edge has `two_way`.

        networkx alone refuses mixed directions, skips most nested graphs and makes up the nodes that edges name.
        """
        import networkx as nx

        source = self.graphs[name]
        nodes = source.findall(".//node")
        edges = [(edge, one.get("edgedefault")) for one in _graphs_in(source) for edge in one.findall("edge")]
        check_limit(len(nodes), WAYPOINT_LIMIT, "nodes")
        check_limit(len(edges), LINK_LIMIT, "edges")
        if source.find(".//hyperedge") is not None:
            raise InputError("the graph has hyperedges, which cannot be links")
        ids = [node.get("id", "") for node in nodes]
        if "" in ids:
            raise InputError("a node has no id")
        check_unique(ids, "node id", "node", "id")
        linked = {edge.get(end, "") for edge, _ in edges for end in ("source", "target")}
        if missing := linked.difference(ids):
            raise InputError(f"an edge ends at {quoted(min(missing))}, but no node has that id")

        root = Element("graphml", xmlns=_NAMESPACE)
        for key in _USED:
            SubElement(root, "key", {"id": key, "attr.name": key, "attr.type": "string"})
        graph = _add(root, "graph", {"edgedefault": "directed"}, self._attributes(source, "graph"))
        for node, node_id in zip(nodes, ids, strict=True):
            if node.find("graph") is None or node_id in linked:
                own = self._attributes(node, "node")
                _add(graph, "node", {"id": node_id}, own if own.keys() & {"x", "pos"} else own | _drawn_place(node))
        for edge, default in edges:
            ends = {end: edge.get(end, "") for end in ("source", "target")}
            is_directed = edge.get("directed", "true" if default == "directed" else "false") in ("true", "1")
            if (arrows := edge.find("data/*/Arrows")) is not None and is_directed:
                # yEd calls every graph directed, and the arrowheads say what was meant.
                at_source, at_target = (arrows.get(end, "none") != "none" for end in ends)
                is_directed = at_source != at_target
                if at_source and not at_target:
                    ends = {"source": ends["target"], "target": ends["source"]}
            _add(graph, "edge", ends, self._attributes(edge, "edge") | ({} if is_directed else {"two_way": "yes"}))
        return nx.parse_graphml(ElementTree.tostring(root, encoding="unicode"), force_multigraph=True)

    def _attributes(self, element: Element, kind: str) -> Attributes:
        own = {self._names.get(one.get("key"), ""): (one.text or "").strip() for one in element.findall("data")}
        return self._defaults[kind] | {name: text for name, text in own.items() if text}


def _parse(text: str) -> Element:
    root = parse_xml(text)
    for element in root.iter():  # Files give each namespace any prefix they like.
        element.tag = element.tag.rpartition(":")[2]
    if root.tag != "graphml":
        raise InputError(f"this is not GraphML: its first element is {quoted(root.tag)}")
    return root


def _plain_name(name: str) -> str:
    letters = "".join(filter(str.isalnum, name.lower()))
    return _SPELLINGS.get(letters, letters)


def _graphs_in(graph: Element) -> list[Element]:
    return [graph, *graph.findall(".//graph")]


def _drawn_place(node: Element) -> Attributes:
    """The middle of the box that yEd or yEd Live drew."""
    for tag in ("Geometry", "RectD"):
        if (box := node.find(f"data//{tag}")) is not None:
            sizes = {name.lower(): text for name, text in box.attrib.items()}
            try:
                x, y, width, height = (float(sizes.get(name, 0)) for name in ("x", "y", "width", "height"))
            except ValueError:
                raise InputError(f"the geometry of node {quoted(node.get('id'))} is not numbers") from None
            return {"x": str(x + width / 2), "y": str(y + height / 2), "drawn": "yes"}
    return {}


def _add(parent: Element, tag: str, fields: Attributes, attributes: Attributes) -> Element:
    element = SubElement(parent, tag, fields)
    for name, text in attributes.items():
        if name in _USED:
            SubElement(element, "data", key=name).text = text
    return element
