// A canvas that is panned and zoomed, in a world of metres: x to the east, y to the north.

const CLICK_SLACK_PX = 4;
const LEAST_SPAN_M = 20000;
const MARGIN_PX = 22;

export class Viewport {
  centre = [0, 0];
  pixelsPerMetre = 1;
  #fitted = [];

  /** `on` has `change()`, `pan()`, `click(pixel, event)` and `hover(pixel or null)`. */
  constructor(canvas, on) {
    Object.assign(this, { canvas, on, context: canvas.getContext("2d") });
    new ResizeObserver(() => this.#resize()).observe(canvas);
    this.#listen();
  }

  pixel([x, y]) {
    const [[cx, cy], scale] = [this.centre, this.pixelsPerMetre];
    return [this.width / 2 + (x - cx) * scale, this.height / 2 - (y - cy) * scale];
  }

  world([left, top]) {
    const [[cx, cy], scale] = [this.centre, this.pixelsPerMetre];
    return [cx + (left - this.width / 2) / scale, cy - (top - this.height / 2) / scale];
  }

  /** Brings the points into view, and keeps them so until the user moves it. */
  fit(points) {
    this.#fitted = points;
    if (!this.width || !points.length) return;
    const spans = [0, 1].map((axis) => Float64Array.from(points, (point) => point[axis]).sort());
    const room = [this.width, this.height].map((size) => Math.max(size - 2 * MARGIN_PX, 1));
    this.centre = spans.map((span) => (span[0] + span.at(-1)) / 2);
    this.pixelsPerMetre = Math.min(...spans.map((span, axis) => room[axis] / Math.max(span.at(-1) - span[0], LEAST_SPAN_M)));
    this.on.change();
  }

  zoom(factor, pixel = [this.width / 2, this.height / 2]) {
    const before = this.world(pixel);
    this.pixelsPerMetre = Math.min(Math.max(this.pixelsPerMetre * factor, 1e-5), 2);
    this.#hold(before, pixel);
  }

  /** Moves the view so that a point of the world lies at a pixel. */
  #hold(point, pixel) {
    const now = this.world(pixel);
    this.centre = this.centre.map((value, axis) => value + point[axis] - now[axis]);
    this.#fitted = [];
    this.on.change();
  }

  #resize() {
    const { canvas } = this;
    [this.width, this.height] = [canvas.clientWidth, canvas.clientHeight];
    [canvas.width, canvas.height] = [this.width * devicePixelRatio, this.height * devicePixelRatio];
    this.context.scale(devicePixelRatio, devicePixelRatio);
    this.fit(this.#fitted);
    this.on.change();
  }

  #listen() {
    const { canvas, on } = this;
    const at = (event) => [event.offsetX, event.offsetY];
    let drag = null;
    canvas.addEventListener("pointerdown", (event) => {
      drag = { from: at(event), point: this.world(at(event)), moved: false };
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!drag) return on.hover(at(event));
      drag.moved ||= Math.hypot(event.offsetX - drag.from[0], event.offsetY - drag.from[1]) > CLICK_SLACK_PX;
      if (!drag.moved) return;
      on.pan();
      this.#hold(drag.point, at(event));
    });
    canvas.addEventListener("pointerup", (event) => drag?.moved === false && on.click(at(event), event));
    canvas.addEventListener("lostpointercapture", () => (drag = null));
    canvas.addEventListener("pointerleave", () => on.hover(null));
    const wheel = (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), at(event));
    };
    canvas.addEventListener("wheel", wheel, { passive: false });
  }
}
