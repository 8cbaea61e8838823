"""The job as an expert would script it for one network: nothing validated, nothing cleaned.

usage: expert_script.py TRACKS ASSETS KNOWLEDGE_BASE BIF
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyagrum as gum
from pyproj import Transformer


def main(tracks_path, assets_path, document_path, bif_path):
    used = ["track", "lat", "lon", "altitude_m", "speed_mps", "course_deg", "climb_mps", "type"]
    tracks = pd.read_csv(tracks_path, usecols=used, dtype={"track": "category", "type": "category"})
    assets = pd.read_csv(assets_path)
    nodes = {node["name"]: node for node in json.loads(Path(document_path).read_bytes())["nodes"]}
    distances, times = (nodes[n]["binding"]["boundaries"] for n in ("Distance", "TimeBeforeHit"))

    centred = Transformer.from_crs("EPSG:4979", "EPSG:4978", always_xy=True).transform
    x, y, z = centred(tracks.lon.to_numpy(), tracks.lat.to_numpy(), np.zeros(len(tracks)))
    lat, lon, course = (np.radians(tracks[c].to_numpy()) for c in ("lat", "lon", "course_deg"))
    sin_lat, cos_lat, sin_lon, cos_lon = np.sin(lat), np.cos(lat), np.sin(lon), np.cos(lon)
    ground, climb = tracks.speed_mps.to_numpy(), tracks.climb_mps.to_numpy()
    to_east, to_north, speed = (
        ground * np.sin(course),
        ground * np.cos(course),
        np.hypot(ground, climb),
    )
    altitude, kind = tracks.altitude_m.to_numpy(), tracks.type.cat.codes.to_numpy(np.int16) + 1

    keys = []
    for asset in assets.itertuples():
        ax, ay, az = centred(asset.lon, asset.lat, 0)
        dx, dy, dz = ax - x, ay - y, az - z
        east = cos_lon * dy - sin_lon * dx
        north = cos_lat * dz - sin_lat * (cos_lon * dx + sin_lon * dy)
        up = asset.altitude_m - altitude
        squared = east * east + north * north + up * up
        ahead = (east * to_east + north * to_north + up * climb) / speed
        miss = np.sqrt(np.maximum(squared - ahead * ahead, 0))
        tbh = np.where(ahead > 0, (ahead + miss) / speed, np.inf)
        keys.append(
            (kind * 16 + np.digitize(np.sqrt(squared), distances)) * 16 + np.digitize(tbh, times)
        )

    inference = gum.LazyPropagation(gum.loadBN(bif_path))
    inference.addTarget("Threat")
    seen = np.flatnonzero(np.bincount(np.concatenate(keys)))
    posterior = np.zeros(seen.max() + 1)
    for key in seen.tolist():
        evidence = {"Climate": "tense", "Distance": key // 16 % 16, "TimeBeforeHit": key % 16}
        if key // 256:
            evidence["Type"] = tracks.type.cat.categories[key // 256 - 1]
        inference.setEvidence(evidence)
        posterior[key] = inference.posterior("Threat")[0]
    threat = pd.Series(np.max([posterior[each] for each in keys], axis=0))
    print(threat.groupby(tracks.track, observed=True).max().sort_values(ascending=False).to_csv())


if __name__ == "__main__":
    main(*sys.argv[1:])
