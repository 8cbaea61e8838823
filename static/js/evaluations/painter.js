// The marks of the plan view, in pixels.
import { token } from "../lib/charts.js";

const TURN = 2 * Math.PI;
const LABEL_HEIGHT_PX = 13;
// Each level has the shape of its badge, so that colour is never the only sign.
const SHAPES = {
  high: [[0, -8], [7.5, 6], [-7.5, 6]],
  medium: [[0, -6.5], [6.5, 0], [0, 6.5], [-6.5, 0]],
  none: [[-4, -4], [4, -4], [4, 4], [-4, 4]],
};

export class Painter {
  #labels = [];

  constructor(context, width, height) {
    Object.assign(this, { context, width, height });
    context.clearRect(0, 0, width, height);
    context.lineJoin = context.lineCap = "round";
    context.textBaseline = "middle";
  }

  isVisible = ([x, y]) => x > -40 && y > -40 && x < this.width + 40 && y < this.height + 40;

  /** Each path is a list of pixels, where a null breaks the line. */
  lines(paths, colour, { width = 1, alpha = 1, dash = [], fill = 0 } = {}) {
    const { context } = this;
    context.beginPath();
    for (const path of paths) {
      path.forEach((pixel, at) => pixel && (path[at - 1] ? context.lineTo(...pixel) : context.moveTo(...pixel)));
    }
    Object.assign(context, { strokeStyle: colour, fillStyle: colour, lineWidth: width, globalAlpha: fill });
    if (fill) context.fill();
    context.globalAlpha = alpha;
    context.setLineDash(dash);
    context.stroke();
    context.setLineDash([]);
    context.globalAlpha = 1;
  }

  circle([x, y], radius, colour, width = 1.5) {
    const { context } = this;
    context.beginPath();
    context.arc(x, y, radius, 0, TURN);
    Object.assign(context, { strokeStyle: colour, lineWidth: width });
    context.stroke();
  }

  target([x, y], level) {
    const { context } = this;
    const colour = token(`level-${level}`);
    context.beginPath();
    if (level === "low") context.arc(x, y, 3.8, 0, TURN);
    else for (const [across, down] of SHAPES[level]) context.lineTo(x + across, y + down);
    context.closePath();
    const [inside, edge] = level === "none" ? [token("surface"), colour] : [colour, token("surface")];
    Object.assign(context, { fillStyle: inside, strokeStyle: edge, lineWidth: level === "none" ? 2 : 1 });
    context.fill();
    context.stroke();
  }

  /** Keeps labels off a mark. */
  reserve([x, y], radius) {
    this.#labels.push([x - radius, y - radius, x + radius, y + radius]);
  }

  /**
   * Writes at the first of the offsets from the pixel where no earlier label is.
   * Without one, only a label that is `needed` is written.
   */
  label(text, [x, y], offsets, { colour = token("text"), size = 11, weight = 400, needed = false } = {}) {
    const { context } = this;
    context.font = `${weight} ${size}px ${token("font")}`;
    const width = context.measureText(text).width;
    const boxes = offsets.map(([across, down]) => {
      const left = x + across - (across < 0 ? width : across ? 0 : width / 2);
      return [left, y + down - LABEL_HEIGHT_PX / 2, left + width, y + down + LABEL_HEIGHT_PX / 2];
    });
    const isFree = ([left, top, right, bottom]) =>
      left >= 0 && top >= 0 && right <= this.width && bottom <= this.height &&
      this.#labels.every(([l, t, r, b]) => right < l || left > r || bottom < t || top > b);
    const box = boxes.find(isFree) ?? (needed && boxes[0]);
    if (!box) return;
    this.#labels.push(box);
    Object.assign(context, { strokeStyle: token("surface"), lineWidth: 3, fillStyle: colour });
    context.strokeText(text, box[0], box[1] + LABEL_HEIGHT_PX / 2);
    context.fillText(text, box[0], box[1] + LABEL_HEIGHT_PX / 2);
  }
}
