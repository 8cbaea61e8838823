"""What a column's header says: which field it holds, and in which unit."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from tewa.core.tables.header import key, unnumbered
from tewa.core.tracks.units import unit_named


class Field(NamedTuple):
    """`synonyms` come in ranks, split by "|": a column of a better rank wins without a question."""

    synonyms: str
    quantity: str | None = None


class Match(NamedTuple):
    column: str
    rank: int
    unit: str | None


PLACE = {
    "lat": Field("lat latitude breite breitengrad latitud|gpslat gpslatitude poslat", "course"),
    "lon": Field(
        "lon longitude lng long lange langengrad longitud|gpslon gpslongitude poslon", "course"
    ),
    "position": Field("position latlon latlng latlong latitudelongitude|pos coordinates coords"),
    "x": Field("x|east easting posx xpos positionx xposition xeast", "position"),
    "y": Field("y|north northing posy ypos positiony yposition ynorth", "position"),
    "altitude": Field(
        "altitude|baroaltitude altbaro altitudebaro baroalt barometricaltitude pressurealtitude|"
        "alt hohe altitud hojd hoogte flughohe|height hgt|flightlevel fl|"
        "geoaltitude altgeom geoalt gpsaltitude altitudegps gpsalt gnssaltitude|elevation elev ele|"
        "z posz zpos positionz up|feet ft",
        "altitude",
    ),
}
TRACK = Field(
    "track|icao24 icao hex hexid hexident icaohex icaoaddress modes|"
    "trackid trackno tracknr tracknumber tracknum trk trkid trackname tn|"
    "target targetid targetno targetname aircraftid objectid entityid contactid vehicleid "
    "droneid uavid platformid flightid fr24id|id ident identifier|"
    "callsign rufzeichen|flight flightnumber flightno registration reg tail tailnumber|"
    "aircraft object entity contact name"
)
TIME = Field(
    "time|timestamp datetime|zeit zeitstempel uhrzeit tid tijd heure hora timeofday now "
    "unixtime epoch epochtime unixtimestamp posixtime gpstime postime timeposition datumzeit "
    "dateandtime|utc zulu utctime isotime dtg tod|"
    "t ts elapsed elapsedtime simtime timeelapsed seconds|localtime lcltime|date datum",
    "time",
)
CUE_FIELDS = {
    "type": Field("type|targettype platformtype platform typ aircrafttype"),
    "identity": Field("identity|allegiance affiliation hostility"),
    "armament": Field("armament|weapons"),
    "iff": Field("iff|iffanswer iffresponse"),
    "fire_control_radar": Field("firecontrolradar|fcr"),
    "jamming": Field("jamming|jammer"),
    "air_lane": Field("airlane|inairlane"),
    "flight_plan": Field("flightplan"),
    "feet_wet": Field("feetwet"),
    "coordinated": Field("coordinated"),
    "raid_size": Field("raidsize"),
    "engagements": Field("engagements"),
    "maneuvers": Field("maneuvers|manoeuvres"),
    "truth": Field("truth|groundtruth"),
}
MOTION_FIELDS = {
    "time": TIME,
    "date": Field("date datum|day fecha localdate lcldate"),
    "track": TRACK,
    **PLACE,
    "speed": Field(
        "groundspeed gs gspeed gndspeed gndspd sog speedoverground|"
        "speed spd velocity vel geschwindigkeit vitesse velocidad hastighet snelheid|knots kts",
        "speed",
    ),
    "course": Field(
        "course cog courseoverground crs kurs truetrack trackangle groundtrack truecourse "
        "trackdeg trackdegrees|heading hdg trueheading direction dir cap rumbo",
        "course",
    ),
    "climb": Field(
        "climb climbrate rateofclimb roc verticalrate vertrate verticalspeed vspeed vrate vs "
        "vertspeed barorate steigrate|geomrate vz",
        "climb",
    ),
    "on_ground": Field("onground isonground|ground gnd"),
    "label": Field("label|callsign|flight flightnumber|name|registration"),
    "position_time": Field("lastposupdate lastposition timeposition", "time"),
}
TRACK_FIELDS = MOTION_FIELDS | CUE_FIELDS
# Words around a unit that change nothing.
QUALIFIERS = re.compile(
    r"^(?:in|a?msl|asl|wgs84|true|decimal|utc|gmt|zulu|unix|epoch|iso(?:8601)?|local)*"
    r"(?:abovesealevel)?(.*?)(?:a?msl|asl|wgs84|true|utc)*$"
)
IMPLIED_UNITS = {
    "fl": "fl",
    "flightlevel": "fl",
    "feet": "ft",
    "ft": "ft",
    "knots": "kt",
    "kts": "kt",
}
BRACKETS = re.compile(r"[(\[](.*?)[)\]]")


class Vocabulary:
    def __init__(self, fields: Mapping[str, Field]) -> None:
        self.fields = fields
        self.ranks: dict[str, list[tuple[str, int]]] = {}
        for name, field in fields.items():
            for rank, synonyms in enumerate(field.synonyms.split("|")):
                for synonym in synonyms.split():
                    self.ranks.setdefault(synonym, []).append((name, rank))

    def meanings(self, column: str) -> dict[str, Match]:
        """Field → match, for each field that this header could name."""
        written = unnumbered(column)[:80]
        nested = written.rpartition(".")[2] if re.fullmatch(r"\w+(\.\w+)+", written) else written
        found: dict[str, Match] = {}
        for text in dict.fromkeys((written, BRACKETS.sub("", written), nested)):
            whole, demoted = key(text), 100 * (text == nested != written)
            for end in range(len(whole), 0, -1):
                for name, rank in self.ranks.get(whole[:end], ()):
                    quantity, rest = self.fields[name].quantity, _bare(whole[end:])
                    unit = unit_named(quantity, rest) if quantity and rest else None
                    if unit or not rest:
                        implied = IMPLIED_UNITS.get(whole[:end])
                        found.setdefault(name, Match(column, rank + demoted, unit or implied))
            if found:
                break
        return found

    def expects(self, cell: str) -> bool:
        return cell[:1].isalpha() | (cell[:1] in "#_") and bool(self.meanings(cell))

    def candidates(self, columns: Iterable[str]) -> dict[str, list[Match]]:
        """For each field, the columns that could hold it, best first."""
        found: dict[str, list[Match]] = {name: [] for name in self.fields}
        for column in columns:
            for name, match in self.meanings(column).items():
                found[name].append(match)
        return {name: sorted(each, key=lambda match: match.rank) for name, each in found.items()}


def _bare(text: str) -> str:
    return QUALIFIERS.sub(r"\1", text, count=1)


def unit_in(column: str, quantity: str) -> str | None:
    """The unit at the end of any header, such as one that the user has picked."""
    last_word = re.split(r"[\s_]", column)[1:][-1:]
    units = (unit_named(quantity, _bare(key(t))) for t in (*BRACKETS.findall(column), *last_word))
    return next(filter(None, units), None)


def best_of(matches: list[Match]) -> list[Match]:
    """The equally good ones. Of one value given in several units, the SI one is as good as any."""
    best = [match for match in matches if match.rank == matches[0].rank]
    metric = [match for match in best if match.unit in ("m", "m/s", "deg", "s")]
    return metric if len(metric) == 1 else best


TRACK_WORDS = Vocabulary(TRACK_FIELDS)


def has_time(header: Iterable[str]) -> bool:
    """What tells a workbook's sheet of tracks from its sheet of assets."""
    return any("time" in TRACK_WORDS.meanings(cell) for cell in header)
