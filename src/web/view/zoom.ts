// A picture is zoomed by setting its width, and panned by scrolling its sheet, so keys and touch work as everywhere.
import { all, delegate } from "./dom.js";

const ZOOM_STEP = 1.3;
/** Below this, labels cannot be read. */
const LEAST_READABLE_SCALE = 0.62;
const LARGEST_FIRST_SCALE = 1.25;
const LARGEST_SCALE = 4;

export function enableZoom(root: HTMLElement): void {
  delegate(root, "click", ".zoom [data-action]", (button) => {
    const picture = pictureOf(button.closest(".graphs")!.querySelector(".graph:not([hidden])")!);
    if (!picture) return;
    const factor = button.dataset.action === "larger" ? ZOOM_STEP : 1 / ZOOM_STEP;
    const scale = (picture.clientWidth / picture.viewBox.baseVal.width) * factor;
    zoom(
      picture,
      button.dataset.action === "fit"
        ? scaleOfWhole(picture)
        : Math.min(LARGEST_SCALE, Math.max(scale, scaleOfWhole(picture) / 2)),
    );
  });
  delegate(root, "pointermove", ".graph .sheet", (sheet, { pointerType, buttons, movementX, movementY }) => {
    if (pointerType === "mouse" && buttons === 1) sheet.scrollBy(-movementX, -movementY);
  });
}

/** Gives a graph its first size: the whole if that can be read, and otherwise a part. */
export function fitReadably(graph: Element): void {
  const picture = pictureOf(graph);
  if (!picture || picture.style.width !== "" || graph.clientWidth === 0) return;
  setScale(picture, Math.max(LEAST_READABLE_SCALE, scaleOfWhole(picture)));
  const sheet = picture.parentElement!;
  const { width, height } = picture.viewBox.baseVal;
  if (height > width) sheet.scrollLeft = (sheet.scrollWidth - sheet.clientWidth) / 2;
  // The middle or the corner of a large graph may be empty, so the view starts where the graph does.
  const starts = all(picture, ".node").map((node) => ({
    node,
    at: node.getBoundingClientRect()[height > width ? "top" : "left"],
  }));
  if (starts.length > 0) reveal(starts.reduce((first, other) => (other.at < first.at ? other : first)).node);
}

/** Scrolls an element's sheet, but not the page, until the element is in view. */
export function reveal(element: Element): void {
  const sheet = element.closest(".sheet")!;
  const [inner, outer] = [element.getBoundingClientRect(), sheet.getBoundingClientRect()];
  sheet.scrollBy(
    inner.left < outer.left || inner.right > outer.right
      ? (inner.left + inner.right - outer.left - outer.right) / 2
      : 0,
    inner.top < outer.top || inner.bottom > outer.bottom
      ? (inner.top + inner.bottom - outer.top - outer.bottom) / 2
      : 0,
  );
}

function pictureOf(graph: Element): SVGSVGElement | null {
  return graph.querySelector(".sheet > svg");
}

function scaleOfWhole(picture: SVGSVGElement): number {
  const sheet = picture.parentElement!;
  const { width, height } = picture.viewBox.baseVal;
  const room = parseFloat(getComputedStyle(sheet).maxHeight);
  return Math.min(LARGEST_FIRST_SCALE, (sheet.offsetWidth - 1) / width, (room - 1) / height);
}

function setScale(picture: SVGSVGElement, scale: number): void {
  picture.style.width = `${picture.viewBox.baseVal.width * scale}px`;
}

/** Changes the scale about the middle of what is in view. */
function zoom(picture: SVGSVGElement, scale: number): void {
  const sheet = picture.parentElement!;
  const across = (sheet.scrollLeft + sheet.clientWidth / 2) / sheet.scrollWidth;
  const down = (sheet.scrollTop + sheet.clientHeight / 2) / sheet.scrollHeight;
  setScale(picture, scale);
  sheet.scrollTo(
    across * sheet.scrollWidth - sheet.clientWidth / 2,
    down * sheet.scrollHeight - sheet.clientHeight / 2,
  );
}
