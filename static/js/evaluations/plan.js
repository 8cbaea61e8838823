// The plan view. It is a canvas, as hundreds of targets move in it at every frame.
import { token } from "../lib/charts.js";
import { number, quantity, unit } from "../lib/format.js";
import { levelOf } from "../lib/levels.js";
import { onPreferences } from "../lib/preferences.js";
import { Geographic, Local } from "../lib/projection.js";
import { filters } from "./controls.js";
import { showLeaders } from "./curves.js";
import { Painter } from "./painter.js";
import { ask, choose, follow, opening, state, watch } from "./state.js";
import { Viewport } from "./viewport.js";
import { nameOf, score } from "./words.js";

const LEVELS = ["low", "medium", "high", "none"];
const AROUND = [[9, -7], [9, 8], [-9, -7], [-9, 8]];
const LABELLED = 40;
const VALUED = 5;
// The view opens without this share of the positions, those furthest from the middle.
const OUTLYING = 0.1;
const NAME_LENGTH = 24;
const PICK_PX = 14;
const RADIAN = Math.PI / 180;

const panel = document.getElementById("plan");
const following = panel.querySelector("[data-follow]");
const [eastField, northField] = opening.geographic ? ["lon", "lat"] : ["x_m", "y_m"];
const position = (east, north) => ({ [eastField]: east, [northField]: north });
const extent = opening.extent.east.map((east, at) => position(east, opening.extent.north[at]));
const projection = opening.geographic ? new Geographic([...extent, ...opening.assets]) : new Local();
const metresPerX = projection.metresPerY / projection.aspect;
const world = (east, north) => (east == null ? null : [projection.x(east) * metresPerX, north * projection.metresPerY]);
const worldOf = (place) => world(place[eastField], place[northField]);
const worldPath = (east, north) => east.map((each, at) => world(each, north[at]));
const surroundings = opening.assets.flatMap((asset) => projection.ring(asset, 3 * asset.radius_m).map(worldOf));
const short = (name) => (name.length > NAME_LENGTH ? `${name.slice(0, NAME_LENGTH)}…` : name);

let viewport;
let [targets, leftOut, path, threatened, hovered, isDue] = [[], 0, [], null, null, false];

/** The first of 1, 2, 5, 10, 20... that is at least `least`. */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((step) => step * power >= least);
}

function targetsIn(picture) {
  return picture.track.map((track, at) => {
    const [east, north, course] = [picture.east[at], picture.north[at], picture.course_deg[at]];
    const angle = projection.angle(position(east, north), course) * RADIAN;
    return {
      track,
      label: picture.label[at],
      threat: picture.threat[at],
      level: levelOf(picture.threat[at]),
      time: picture.time[at],
      reported: world(east, north),
      speed: picture.speed_mps[at] ?? 0,
      heading: course == null ? null : [Math.sin(angle), Math.cos(angle)],
      trail: worldPath(picture.trail_east[at] ?? [], picture.trail_north[at] ?? []),
    };
  });
}

/** During replay a target flies on until its next report is due; at rest it is where it reported. */
function whereNow({ reported, heading, speed, time }) {
  if (!state.playing || !heading) return reported;
  const seconds = Math.min(Math.max(state.t - time, 0), 2 * opening.step_s + 0.5 * state.speed);
  return reported.map((value, axis) => value + heading[axis] * speed * seconds);
}

/** In pixels, and broken where it leaves one side of the world for the other. */
function pixels(points) {
  const isSeam = (point, at) => points[at - 1] && projection.isSeam(points[at - 1][0] / metresPerX, point[0] / metresPerX);
  return points.flatMap((point, at) => (!point ? [null] : isSeam(point, at) ? [null, viewport.pixel(point)] : [viewport.pixel(point)]));
}

const ring = (asset, radius) => pixels(projection.ring(asset, radius).map(worldOf));

function paintGrid(painter) {
  const { width, height, pixelsPerMetre } = viewport;
  const [low, high] = [viewport.world([0, height]), viewport.world([width, 0])];
  [metresPerX, projection.metresPerY].forEach((metres, axis) => {
    const step = projection.tickUnit * roundStep(90 / (pixelsPerMetre * metres * projection.tickUnit));
    for (let count = Math.ceil(low[axis] / metres / step); count * step * metres < high[axis]; count++) {
      const at = viewport.pixel([count * step * metres, count * step * metres])[axis];
      painter.lines([axis ? [[0, at], [width, at]] : [[at, 0], [at, height]]], token("grid"));
      const text = (axis ? projection.yLabel : projection.xLabel)(count * step);
      painter.label(text, axis ? [0, at] : [at, height], [axis ? [5, 0] : [0, -9]], { colour: token("muted"), size: 10 });
    }
  });
}

/** Range rings lie around the asset that the selected target threatens most. */
function paintAssets(painter, centre) {
  const step = unit("distance").size * roundStep(45 / viewport.pixelsPerMetre / unit("distance").size);
  for (const count of step < 2e6 ? [1, 2, 3] : []) {
    const points = ring(centre, count * step);
    painter.lines([points], token("asset"), { alpha: 0.3, dash: [2, 4] });
    const text = `${Number(((count * step) / unit("distance").size).toPrecision(3))} ${unit("distance").symbol}`;
    painter.label(text, points[0], [[0, 0]], { colour: token("muted"), size: 10 });
  }
  for (const asset of opening.assets) {
    const alpha = !state.asset || state.asset === asset.name ? 1 : 0.35;
    const [x, y] = viewport.pixel(worldOf(asset));
    painter.lines([ring(asset, asset.radius_m)], token("asset"), { alpha, fill: 0.14 * alpha });
    painter.lines([[[x - 4, y], [x + 4, y]], [[x, y - 4], [x, y + 4]]], token("asset"), { alpha, width: 2 });
  }
}

function paintTargets(painter, visible) {
  for (const level of LEVELS) {
    const [colour, some] = [token(`level-${level}`), visible.filter((target) => target.level === level)];
    const trails = some.map((target) => [...pixels(target.trail), target.pixel]);
    const headings = some.filter((target) => target.heading && target.speed).map(({ pixel: [x, y], heading, speed }) => {
      const length = 10 + Math.min(speed, 600) / 30;
      return [[x, y], [x + heading[0] * length, y - heading[1] * length]];
    });
    painter.lines(trails, colour, { alpha: 0.35, width: level === "low" ? 1.5 : 2.5 });
    painter.lines(headings, colour, { width: 1.5 });
    for (const target of some) painter.target(target.pixel, level);
  }
}

function paintNames(painter, visible, selected) {
  const name = (target, options) => {
    const value = options || (target.level !== "low" && visible.indexOf(target) < VALUED) ? `  ${score(target.threat)}` : "";
    const usual = { colour: token(target.level === "low" ? "muted" : "text"), weight: target.level === "high" ? 600 : 400 };
    painter.label(short(nameOf(target)) + value, target.pixel, options ? AROUND.map(([x, y]) => [x * 1.6, y]) : AROUND, options ?? usual);
  };
  const singled = visible.filter((target) => target === selected || target.track === hovered);
  const isWorthAName = (target) => visible.length <= LABELLED || target.level !== "low" || visible.indexOf(target) < VALUED;
  const others = visible.slice(0, LABELLED).filter((target) => !singled.includes(target) && isWorthAName(target));
  for (const target of others) painter.reserve(target.pixel, 5);
  for (const target of singled) {
    painter.circle(target.pixel, 12, token(target === selected ? "text" : "muted"));
    name(target, { weight: 700, size: 12, needed: true });
    painter.reserve(target.pixel, 12);
  }
  for (const asset of opening.assets) {
    const down = Math.min(asset.radius_m * viewport.pixelsPerMetre, 30) + 10;
    painter.label(short(asset.name), viewport.pixel(worldOf(asset)), [[0, down], [0, -down], [down, 0], [-down, 0]], { colour: token("asset"), weight: 600 });
  }
  for (const target of others) name(target);
}

function paint() {
  isDue = false;
  if (!viewport.width) return;
  const selected = targets.find((target) => target.track === state.track);
  if (selected && following.ariaPressed === "true") viewport.centre = whereNow(selected);
  for (const target of targets) target.pixel = viewport.pixel(whereNow(target));

  const painter = new Painter(viewport.context, viewport.width, viewport.height);
  const centre = opening.assets.find(({ name }) => name === (state.asset || threatened)) ?? opening.assets[0];
  const visible = targets.filter((target) => painter.isVisible(target.pixel));
  paintGrid(painter);
  paintAssets(painter, centre);
  painter.lines([pixels(path)], token("muted"), { alpha: 0.45 });
  if (selected) painter.lines([[selected.pixel, viewport.pixel(worldOf(centre))]], token("text"), { alpha: 0.6, dash: [4, 4] });
  paintTargets(painter, visible);
  paintNames(painter, visible, selected);
  if (leftOut) painter.label(`${number(leftOut)} lower-ranked targets are not drawn`, [viewport.width / 2, viewport.height - 28], [[0, 0]], { needed: true });
}

function busiestPart() {
  const points = extent.map(worldOf);
  const middle = [0, 1].map((axis) => Float64Array.from(points, (point) => point[axis]).sort()[points.length >> 1]);
  const away = (point) => Math.hypot(point[0] - middle[0], point[1] - middle[1]);
  const kept = Math.ceil(points.length * (opening.targets > LABELLED ? 1 - OUTLYING : 1));
  return [...points.sort((a, b) => away(a) - away(b)).slice(0, kept), ...surroundings];
}

function repaint() {
  if (!isDue) requestAnimationFrame(paint);
  isDue = true;
}

function nearest([x, y]) {
  const away = ({ pixel }) => (pixel ? Math.hypot(pixel[0] - x, pixel[1] - y) : Infinity);
  return targets.filter((target) => away(target) < PICK_PX).sort((a, b) => away(a) - away(b))[0];
}

/** Tells the plan view which asset the selected target threatens most. */
export function pointAt(asset) {
  threatened = asset;
  repaint();
}

export function startPlan() {
  const canvas = panel.querySelector("canvas");
  const setFollowing = (on) => (following.setAttribute("aria-pressed", on), repaint());
  viewport = new Viewport(canvas, {
    change: repaint,
    pan: () => setFollowing(false),
    click: (pixel, event) => nearest(pixel) && choose(nearest(pixel).track, event),
    hover(pixel) {
      const target = pixel && nearest(pixel);
      hovered = target?.track;
      canvas.style.cursor = target ? "pointer" : "";
      canvas.title = target ? `${target.track}, ${quantity("speed", target.speed)}` : "";
      repaint();
    },
  });
  const fit = () => (setFollowing(false), viewport.fit([...extent.map(worldOf), ...surroundings, ...targets.map(whereNow)]));
  viewport.fit(busiestPart());
  panel.querySelector("[data-fit]").addEventListener("click", fit);
  following.addEventListener("click", () => setFollowing(following.ariaPressed !== "true"));
  for (const button of panel.querySelectorAll("[data-zoom]")) {
    button.addEventListener("click", () => viewport.zoom(Number(button.dataset.zoom)));
  }

  // A newly selected target is brought into view, once: after that the view is the user's.
  let shown = null;
  function showSelected() {
    const selected = targets.find((target) => target.track === state.track);
    if (!selected || shown === state.track || !viewport.width) return;
    shown = state.track;
    const [x, y] = viewport.pixel(selected.reported);
    if (x < 0 || y < 0 || x > viewport.width || y > viewport.height) viewport.centre = selected.reported;
  }

  watch(() => state.track, showSelected);
  watch(() => [state.t, state.track, state.playing], repaint);
  onPreferences(repaint);
  follow(() => ({ ...filters(), at: state.t }), (query) => ask("picture", query), (picture) => {
    [targets, leftOut] = [targetsIn(picture), picture.count - picture.track.length];
    showLeaders(picture);
    showSelected();
    repaint();
  }, 125);
  follow(() => ({ track: state.track }), (query) => ask("path", query), ({ east, north }) => {
    path = worldPath(east, north);
    repaint();
  });
}
