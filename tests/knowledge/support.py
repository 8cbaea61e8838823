"""A small network of our own, whose numbers can be followed by hand."""


def network(slug="gate"):
    return {
        "engine": "bayes",
        "slug": slug,
        "name": "Gate",
        "threat": {"node": "Threat", "state": "yes"},
        "nodes": [
            {
                "name": "Range",
                "states": ["near", "far"],
                "table": [[0.5, 0.5]],
                "binding": {"feature": "distance_m", "boundaries": [20000]},
            },
            {
                "name": "Jamming",
                "states": ["no", "yes"],
                "table": [[0.9, 0.1]],
                "binding": {"feature": "jamming"},
            },
            {
                "name": "Threat",
                "states": ["yes", "no"],
                "parents": ["Range", "Jamming"],
                "table": [[0.6, 0.4], [0.9, 0.1], [0.1, 0.9], [0.4, 0.6]],
            },
        ],
        "checks": [
            {
                "name": "Far and quiet is low",
                "inputs": {"distance_m": 90000, "jamming": "no"},
                "expect": ["low"],
            }
        ],
    }


NEAR_QUIET, NEAR_JAMMING, FAR_QUIET, FAR_JAMMING = range(4)


def with_row(document, row, threat):
    """The document with one row of Threat's table replaced."""
    *others, node = document["nodes"]
    table = [[threat, round(1 - threat, 9)] if i == row else r for i, r in enumerate(node["table"])]
    return {**document, "nodes": [*others, {**node, "table": table}]}


def threat_column(document):
    return [row[0] for row in document["nodes"][-1]["table"]]


# Two targets, 10 km and 50 km from the asset. Only the far one jams.
TRACKS = "time,track,x_m,y_m,jamming\n" + "".join(
    f"{time},near,10000,{time},no\n{time},far,50000,{time},yes\n" for time in (0, 10, 20, 500, 510)
)
ASSETS = "name,x_m,y_m\nPort,0,0\n"
