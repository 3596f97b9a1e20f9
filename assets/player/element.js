// <vivify-player>: reads its attributes, and asks for frames while it is in sight and something is changing.

import { Controls } from "./controls.js";
import { styledShadow, textOf, whenParsed } from "./dom.js";
import { draw, erase } from "./drawing.js";
import { Gestures } from "./gestures.js";
import { SCRIPT_ADDRESS } from "./script.js";
import { Session } from "./threads.js";

const SOURCE_ATTRIBUTES = ["pattern", "link", "rule", "generation", "theme", "run"];
// A larger canvas is painted less finely.
const MOST_PIXELS = 4_000_000;
const LINK_INTERVAL_MS = 300;
const SLOW_MS = 700;
// After a longer gap, playing goes on from where it was and doesn't catch up.
const LONGEST_GAP_MS = 250;

// Every frame leaves garbage, and a browser lets that pile up. So the players in sight share about this many frames a second.
const FRAMES_FOR_ALL = 300;
const playing = new Set();

function pixelsIn(attribute) {
  return Number(attribute?.replace(/px$/, "")) || undefined;
}

export class VivifyPlayer extends HTMLElement {
  static observedAttributes = [...SOURCE_ATTRIBUTES, "width", "height"];

  #controls;
  #gestures;
  #session;
  #source;
  #actions = [];
  #box = { width: 0, height: 0 };
  #isDrawn = false;
  #isNear = false;
  #isInSight = false;
  // Whether to ask for a frame, even if the last said that nothing is moving.
  #isStale = false;
  #animationFrame;
  #askedAt = 0;
  #linkedAt = -Infinity;
  #linkTimer;
  #slowTimer;
  #frameTimer;
  #sizeSheet = new CSSStyleSheet();
  #scriptedSize = [];
  #connection;

  constructor() {
    super();
    const root = styledShadow(this);
    root.adoptedStyleSheets = [...root.adoptedStyleSheets, this.#sizeSheet];
    const act = (action) => {
      if (!this.#session) return;
      this.#actions.push(action);
      this.#wake();
    };
    this.#controls = new Controls(root, act);
    this.#gestures = new Gestures(this.#controls.canvas, act, (words) => this.#controls.hint(words));
  }

  connectedCallback() {
    this.#connection = new AbortController();
    const { signal } = this.#connection;
    const observe = (observer, ...what) => {
      observer.observe(...what);
      signal.addEventListener("abort", () => observer.disconnect());
    };
    const isIn = (entries) => entries.at(-1).isIntersecting;
    // It is drawn a little before it comes into sight, and runs only then.
    observe(new IntersectionObserver((entries) => this.#setNear(isIn(entries)), { rootMargin: "60px" }), this);
    observe(new IntersectionObserver((entries) => this.#setInSight(isIn(entries))), this);
    observe(new ResizeObserver((entries) => this.#setBox(entries.at(-1).contentRect)), this.#controls.canvas.parentNode);
    observe(new MutationObserver(() => this.#readSoon()), this, { childList: true, characterData: true, subtree: true });
    this.#watchDensity(signal);
    this.#readSoon();
  }

  disconnectedCallback() {
    this.#connection.abort();
    this.#isNear = this.#isInSight = false;
    this.#gestures.release();
    // One that is only being moved keeps its place.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#close();
      this.#source = undefined;
    });
  }

  attributeChangedCallback(name) {
    if (SOURCE_ATTRIBUTES.includes(name)) this.#readSoon();
    else this.#resize();
  }

  #watchDensity(signal) {
    const changed = () => {
      this.#wake();
      this.#watchDensity(signal);
    };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", changed, { once: true, signal });
  }

  // As a rule of the player's own, so that the page's CSS overrides it.
  #resize() {
    const width = this.#scriptedSize[0] ?? pixelsIn(this.getAttribute("width"));
    const height = this.#scriptedSize[1] ?? pixelsIn(this.getAttribute("height"));
    const rules = [width && `width: ${width}px`, height && `height: min(${height}px, 85vh); aspect-ratio: auto`];
    this.#sizeSheet.replaceSync(`:host { ${rules.filter(Boolean).join("; ")} }`);
  }

  // While the page is being parsed, the text inside may be only half there.
  #readSoon() {
    const read = () => queueMicrotask(() => this.#read());
    if (this.hasAttribute("pattern") || this.hasAttribute("link")) read();
    else whenParsed(read);
  }

  #read() {
    if (!this.isConnected) return;
    const source = Object.fromEntries(SOURCE_ATTRIBUTES.map((name) => [name, this.getAttribute(name)]));
    source.text = source.pattern === null && source.link === null ? textOf(this) : "";
    source.mayStart = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (JSON.stringify(source) === JSON.stringify(this.#source)) return;
    this.#close();
    this.#source = source;
    this.#session = new Session(source, {
      show: (frame, buffer) => this.#show(frame, buffer),
      fail: (words) => this.#fail(words),
      wake: () => this.#wake(),
    });
    this.#wake();
  }

  #close(failure) {
    this.#session?.close();
    this.#session = undefined;
    this.#actions = [];
    this.#linkedAt = -Infinity;
    this.#erase();
    this.#gestures.release();
    this.#controls.clear(failure);
  }

  #fail(words) {
    this.#close(words);
    this.dispatchEvent(new CustomEvent("error", { detail: words }));
  }

  #erase() {
    clearTimeout(this.#slowTimer);
    clearTimeout(this.#linkTimer);
    clearTimeout(this.#frameTimer);
    playing.delete(this);
    erase(this.#controls.canvas);
    this.#isDrawn = false;
  }

  #setBox({ width, height }) {
    this.#box = { width: Math.ceil(width), height: Math.ceil(height) };
    this.#wake();
  }

  #setNear(isNear) {
    this.#isNear = isNear;
    if (isNear) return this.#wake();
    this.#session?.rest();
    this.#erase();
  }

  #setInSight(isInSight) {
    this.#isInSight = isInSight;
    if (isInSight) this.#wake();
    else this.#gestures.release();
  }

  #wake() {
    this.#isStale = true;
    if (!this.#session || this.#session.isBusy || !this.#isNear) return;
    this.#animationFrame ??= requestAnimationFrame((now) => this.#ask(now));
  }

  #screen() {
    const { width, height } = this.#box;
    const density = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / (width * height)));
    return { width: Math.round(width * density), height: Math.round(height * density), density };
  }

  #ask(now) {
    this.#animationFrame = undefined;
    const screen = this.#screen();
    if (!this.#session || !this.#isNear || screen.width === 0 || screen.height === 0) return;
    const seconds = this.#isInSight ? Math.min(now - this.#askedAt, LONGEST_GAP_MS) / 1000 : 0;
    const wantsLink = now - this.#linkedAt >= LINK_INTERVAL_MS;
    this.#askedAt = now;
    this.#isStale = false;
    if (wantsLink) this.#linkedAt = now;
    clearTimeout(this.#slowTimer);
    this.#slowTimer = setTimeout(() => this.#controls.showWaiting(), SLOW_MS);
    const request = { screen, seconds, actions: this.#actions.splice(0), wantsLink, mustPaint: !this.#isDrawn };
    this.#session.ask(request);
  }

  #show(frame, buffer) {
    clearTimeout(this.#slowTimer);
    this.#controls.show(frame, this.#wholeApp());
    if (frame.isPainted && this.#isNear) {
      draw(this.#controls.canvas, frame, buffer);
      this.#isDrawn = true;
    }
    if (String(frame.size) !== String(this.#scriptedSize)) {
      this.#scriptedSize = frame.size;
      this.#resize();
    }
    clearTimeout(this.#linkTimer);
    const isLinkBehind = this.#linkedAt !== this.#askedAt;
    if (frame.isMoving && this.#isInSight) playing.add(this);
    else playing.delete(this);
    // The next animation frame is up to 17 ms away in any case.
    const wait = (1000 * playing.size) / FRAMES_FOR_ALL - 17;
    clearTimeout(this.#frameTimer);
    if (this.#isStale || (playing.has(this) && wait <= 0)) this.#wake();
    else if (playing.has(this)) this.#frameTimer = setTimeout(() => this.#wake(), wait);
    else if (isLinkBehind) this.#linkTimer = setTimeout(() => this.#wake(), LINK_INTERVAL_MS);
  }

  // The page that the link names, or else the one beside this script.
  #wholeApp() {
    return this.#source.link?.trim().match(/^https?:[^#]*(?=#)/)?.[0] ?? SCRIPT_ADDRESS.replace(/[^/?#]*([?#].*)?$/, "");
  }
}
