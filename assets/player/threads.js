// The workers in which patterns run, and which player is in which.
//
// All players share one worker, since fifty workers would take too much memory. When one pattern keeps it busy for
// long, that pattern keeps the worker, and the others start again in a new one from where they were. They do the same
// when a pattern crashes it.

import { SCRIPT_ADDRESS } from "./script.js";

const PATIENCE_MS = 500;
// On a slow device every pattern seems heavy, and more workers would only slow it more. So patience is also at least
// this many times as long as the worker took to start.
const PATIENCE_IN_STARTS = 4;
// A new worker is slow while the browser compiles the program.
const WARMING_MS = 3000;
const MOST_THREADS = 6;
// Each request that a worker holds has a buffer of pixels. Past either limit, further ones wait in the page.
const MOST_REQUESTS_SENT = 6;
const MOST_PIXELS_SENT = 500_000;
const CANNOT_START =
  "The player couldn't start. It needs a browser from 2023 or later, and a page that allows workers and WebAssembly.";
const CRASHED = "The player had to stop. This pattern may need more memory than the browser allows.";

const threads = new Set();
// Buffers of pixels that have been drawn.
const spares = [];
let sharedThread, workerSource;
let lastId = 0;

// A script from another origin can't be a worker, but a copy of it can. Some pages forbid copies, and allow their own.
function workerAddresses() {
  workerSource ??= URL.createObjectURL(new Blob([`(${serve})()`], { type: "text/javascript" }));
  return new URL(SCRIPT_ADDRESS).origin === location.origin ? [workerSource, SCRIPT_ADDRESS] : [workerSource];
}

class Thread {
  sessions = new Set();
  // The sessions whose requests are unanswered. The worker is busy with the first.
  #waiting = [];
  // Messages that wait for the worker to start, or to answer earlier requests.
  #unsent = [];
  // The pixels of each request that the worker holds.
  #sent = [];
  #worker;
  #timer;
  #madeAt = performance.now();
  #readyAt;

  constructor() {
    threads.add(this);
    queueMicrotask(() => this.#start(workerAddresses()));
  }

  #start([address, ...others]) {
    this.#worker?.terminate();
    if (!threads.has(this)) return;
    if (!address) return this.#failAll();
    try {
      this.#worker = new Worker(address);
    } catch {
      return this.#start(others);
    }
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#start(others);
    };
    this.#worker.onmessage = ({ data }) => (data.isReady ? this.#ready() : this.#start(others));
    this.#worker.postMessage({ program: PROGRAM });
  }

  #ready() {
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    this.#worker.onerror = ({ message }) => this.#receive({ crash: message });
    this.#readyAt = performance.now();
    this.#send();
    this.#watch();
  }

  #failAll() {
    const sessions = [...this.sessions];
    this.#end();
    for (const session of sessions) session.listener.fail(CANNOT_START);
  }

  post(message) {
    this.#unsent.push(message);
    this.#send();
  }

  #send() {
    const hasRoom = () =>
      this.#sent.length < MOST_REQUESTS_SENT && this.#sent.reduce((sum, pixels) => sum + pixels, 0) < MOST_PIXELS_SENT;
    while (this.#readyAt !== undefined && this.#unsent.length > 0 && hasRoom()) {
      const message = this.#unsent.shift();
      const spare = message.request && spares.pop();
      if (message.request) this.#sent.push(message.request.screen.width * message.request.screen.height);
      this.#worker.postMessage({ ...message, spare }, spare ? [spare] : []);
    }
  }

  ask(session, message) {
    this.post(message);
    if (this.#waiting.push(session) === 1) this.#watch();
  }

  #receive({ frame, buffer, refusal, crash }) {
    const session = this.#waiting.shift();
    const isWanted = this.sessions.has(session);
    if (crash) this.#end();
    else this.#watch();
    if (crash) console.error("vivify-player:", crash);
    if (isWanted && frame) session.receive(frame, buffer);
    else if (isWanted) session.listener.fail(refusal ?? CRASHED);
    this.#sent.shift();
    this.#send();
  }

  #watch() {
    clearTimeout(this.#timer);
    if (this.#readyAt === undefined || this.#waiting.length === 0) return;
    const warming = this.#readyAt + WARMING_MS - performance.now();
    const patience = Math.max(PATIENCE_MS, PATIENCE_IN_STARTS * (this.#readyAt - this.#madeAt), warming);
    this.#timer = setTimeout(() => this.#setAside(), patience);
  }

  // Leaves this worker to the pattern that is keeping it busy.
  #setAside() {
    const [busy] = this.#waiting;
    if (!this.sessions.has(busy)) return this.#end();
    if (this === sharedThread && threads.size >= MOST_THREADS) return this.#watch();
    if (this === sharedThread) sharedThread = undefined;
    // It may have gone out of sight while this was still shared.
    if (busy.isResting) return this.#end();
    for (const session of [...this.sessions].filter((other) => other !== busy)) {
      this.release(session);
      session.evict();
    }
  }

  // A heavy pattern that nobody can see gives up its whole worker.
  rest(session) {
    if (this === sharedThread) this.post({ id: session.id });
    else this.#end();
  }

  release(session) {
    this.sessions.delete(session);
    if (this.sessions.size > 0) this.post({ id: session.id, isClosed: true });
    else this.#end();
  }

  #end() {
    this.#worker?.terminate();
    clearTimeout(this.#timer);
    threads.delete(this);
    if (this === sharedThread) sharedThread = undefined;
    const sessions = [...this.sessions];
    this.sessions.clear();
    for (const session of sessions) session.evict();
  }
}

// One pattern in a worker. Its listener has `show(frame, buffer)`, `fail(words)` and `wake()`.
export class Session {
  id = ++lastId;
  isResting = false;
  #source;
  #thread;
  // The generation, view and speed of the last frame, from which another worker can go on.
  #place;
  #unanswered;
  #lostActions = [];

  constructor(source, listener) {
    this.#source = source;
    this.listener = listener;
  }

  get isBusy() {
    return Boolean(this.#unanswered);
  }

  ask(request) {
    let opening;
    this.isResting = false;
    if (!this.#thread) {
      this.#thread = sharedThread ??= new Thread();
      this.#thread.sessions.add(this);
      opening = { source: this.#source, place: this.#place };
    }
    this.#unanswered = { ...request, actions: [...this.#lostActions.splice(0), ...request.actions] };
    this.#thread.ask(this, { id: this.id, opening, request: this.#unanswered });
  }

  receive(frame, buffer) {
    this.#unanswered = undefined;
    this.#place = frame.place;
    this.listener.show(frame, buffer);
    if (buffer) spares.push(buffer);
  }

  evict() {
    const lost = this.#unanswered;
    this.#thread = this.#unanswered = undefined;
    if (!lost) return;
    this.#lostActions = lost.actions;
    this.listener.wake();
  }

  // Frees what is needed only while it is seen.
  rest() {
    this.isResting = true;
    this.#thread?.rest(this);
  }

  close() {
    this.#thread?.release(this);
    this.#thread = this.#unanswered = undefined;
  }
}
