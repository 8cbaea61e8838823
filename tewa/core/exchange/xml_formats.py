"""GeNIe's XDSL, and XMLBIF 0.3."""

from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from tewa.core.engines.base import Json
from tewa.core.errors import InputError
from tewa.core.exchange.networks import NetworkFile, numbers


def read_xml(content: bytes) -> Json:
    try:
        root = fromstring(content)
    except DefusedXmlException:
        raise InputError("it declares XML entities, which are not read") from None
    except (ParseError, ValueError, LookupError) as error:
        raise InputError(f"not well-formed XML: {error}") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].casefold()
        element.attrib = {key.casefold(): value for key, value in element.items()}
    if root.tag not in ("smile", "bif"):
        raise InputError(f"XML with the root <{root.tag}> is neither XDSL nor XMLBIF")
    return (_xdsl(root) if root.tag == "smile" else _xmlbif(root)).document()


def _xdsl(root: Element) -> NetworkFile:
    network = NetworkFile()
    nodes = [(node.get("id", ""), node) for node in root.findall("nodes/*")]
    for name, node in nodes:
        if node.tag not in ("cpt", "deterministic") or node.get("dynamic"):
            raise InputError(
                f"{name} is a {node.get('dynamic', node.tag)} node, and only general and "
                "deterministic chance nodes are read; change its type in GeNIe"
            )
        network.declare(name, [state.get("id", "") for state in node.findall("state")])
    for name, node in nodes:
        parents, states = node.findtext("parents", "").split(), network.find(name).states
        if node.tag == "cpt":
            network.set_table(name, parents, numbers(node.findtext("probabilities", ""), name))
            continue
        results = node.findtext("resultingstates", "").split()
        if len(results) != network.begin_table(name, parents) or set(results) - set(states):
            raise InputError(f"{name} needs one of its states for each state of its parents")
        network.find(name).table = [[float(each == state) for state in states] for each in results]
    return network


def _xmlbif(root: Element) -> NetworkFile:
    if len(root.findall("network")) != 1:
        raise InputError("expected exactly one <NETWORK>")
    network = NetworkFile()
    for variable in root.findall("network/variable"):
        name, kind = variable.findtext("name", "").strip(), variable.get("type", "nature")
        if kind not in ("nature", "discrete", "chance"):
            raise InputError(f"{name} is a {kind} node, and only chance nodes are read")
        network.declare(name, _texts(variable, "outcome"))
    for definition in root.findall("network/definition") + root.findall("network/probability"):
        name = definition.findtext("for", "").strip()
        cells = numbers(definition.findtext("table", ""), name)
        network.set_table(name, _texts(definition, "given"), cells)
    return network


def _texts(element: Element, tag: str) -> list[str]:
    return [(child.text or "").strip() for child in element.findall(tag)]
