import type { Markup } from "../../report/markup.js";

export function fill(element: Element | ShadowRoot, content: Markup): void {
  element.innerHTML = content.text;
}

export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
  return document.getElementById(id) as Found;
}

export function all<Found extends Element = HTMLElement>(root: ParentNode, selector: string): Found[] {
  return [...root.querySelectorAll<Found>(selector)];
}

/** Handles the events of all elements below a root that match a selector, now or later. */
export function delegate<Type extends keyof HTMLElementEventMap>(
  root: HTMLElement,
  type: Type,
  selector: string,
  handle: (element: HTMLElement, event: HTMLElementEventMap[Type]) => void,
): void {
  const listener = (event: HTMLElementEventMap[Type]): void => {
    const element = (event.target as Element).closest<HTMLElement>(selector);
    if (element) handle(element, event);
  };
  // Capturing also catches events that do not bubble, such as "toggle".
  root.addEventListener(type, listener, { capture: true });
}

const sheets = new Map<string, CSSStyleSheet>();

/** Adds styles in the one way that a strict content security policy allows without a file. */
export function adoptStyles(root: Document | ShadowRoot, styles: string): void {
  if (!sheets.has(styles)) {
    sheets.set(styles, new CSSStyleSheet());
    sheets.get(styles)!.replaceSync(styles);
  }
  const sheet = sheets.get(styles)!;
  if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
}
