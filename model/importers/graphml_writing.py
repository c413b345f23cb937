"""A navgraph as GraphML, written a batch at a time so that the text is never all in memory."""

from collections.abc import Iterator
from pathlib import Path
from xml.sax.saxutils import quoteattr

import numpy as np

from ..declare.errors import InputError, quoted
from ..declare.files import write_atomically
from ..declare.words import NOT_IN_XML
from ..level.navigation.graph import Links

_BATCH = 10_000

_HEAD = """<?xml version='1.0' encoding='utf-8'?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" \
xsi:schemaLocation="http://graphml.graphdrawing.org/xmlns http://graphml.graphdrawing.org/xmlns/1.0/graphml.xsd">
  <key id="weight" for="edge" attr.name="weight" attr.type="double" />
  <key id="cost" for="edge" attr.name="cost" attr.type="double" />
  <key id="length" for="edge" attr.name="length" attr.type="double" />
  <key id="z" for="node" attr.name="z" attr.type="double" />
  <key id="y" for="node" attr.name="y" attr.type="double" />
  <key id="x" for="node" attr.name="x" attr.type="double" />
  <key id="up" for="graph" attr.name="up" attr.type="string" />
  <graph edgedefault="{}">
"""
_NODE = """    <node id={}>
      <data key="x">{}</data>
      <data key="y">{}</data>
      <data key="z">{}</data>
    </node>
"""
_EDGE = """    <edge source={} target={}>
      <data key="length">{}</data>
      <data key="cost">{}</data>
      <data key="weight">{}</data>
    </edge>
"""
# It says which way is up, so that no reader has to guess.
_TAIL = """    <data key="up">z</data>
  </graph>
</graphml>
"""


def write_graphml(links: Links, path: Path) -> None:
    for name in links.names:
        if NOT_IN_XML.search(str(name)):
            raise InputError(f"the name {quoted(name)} has a control character, which GraphML cannot hold")
    write_atomically(path, (text.encode("utf-8") for text in _batches(links)))


def _batches(links: Links) -> Iterator[str]:
    ids = np.array([quoteattr(str(name)) for name in links.names], object)
    yield _HEAD.format("directed" if links.directed else "undirected")
    for first in range(0, len(ids), _BATCH):
        part = np.s_[first : first + _BATCH]
        yield "".join(map(_NODE.format, ids[part], *links.positions[part].T.tolist()))
    for first in range(0, len(links.ends), _BATCH):
        part = np.s_[first : first + _BATCH]
        yield "".join(map(_EDGE.format, *ids[links.ends[part].T], *links.measures(part).tolist()))
    yield _TAIL
