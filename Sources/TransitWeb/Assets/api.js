// Talks to the server: intents, the page's own calls, and the stream of events.
import { embedded } from "./board.js";

/** The token leaves the address bar, and is kept where only this origin can read it. */
let token = (() => {
  const address = new URL(location.href);
  const given = address.searchParams.get("token");
  address.searchParams.delete("token");
  history.replaceState(null, "", address.href);
  try {
    if (given) localStorage.setItem("token", given);
    return given || localStorage.getItem("token") || "";
  } catch (error) {
    // A browser that keeps nothing still works until the page is loaded again.
    return given || "";
  }
})();

// A server that has been started again has a new token, which reaches this tab when another one opens its address.
addEventListener("storage", (event) => {
  if (event.key === "token" && event.newValue) token = event.newValue;
});

/** What to say when there is no connection. A guest has never heard of the command. */
export const troubles = embedded.guest
  ? { unreachable: "The board cannot be reached. Check your connection.", refused: "You are no longer signed in. Ask for a new invitation.",
    lost: "The connection is lost, so this may be out of date. Trying again…" }
  : { unreachable: "The server cannot be reached. Check that transit serve is still running.",
    refused: "transit serve has been started again. Open the address that it printed.",
    lost: "The connection to transit serve is lost, so this may be out of date. Trying again…" };

/** A guest is known by a cookie, or by the proxy. */
const withToken = (/** @type {Record<string, string>} */ parameters) => new URLSearchParams(embedded.guest ? parameters : Object.assign({ token }, parameters));

export const attachmentAddress = (/** @type {string} */ task, /** @type {string} */ name) => `/api/attachment?${withToken({ task, name })}`;

/** The mark of the commit that the latest write made. It is cleared before each write. */
export const lastChange = { mark: "" };

export class ServerError extends Error {
  /** @param {string} code @param {string} hint */
  constructor(code, hint) {
    super(hint);
    this.code = code;
  }
}

/** @param {string} path @param {object} input @returns {Promise<any>} */
async function post(path, input) {
  const headers = new Headers({ "Content-Type": "application/json" });
  if (!embedded.guest) headers.set("Authorization", `Bearer ${token}`);
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(input) }).catch(() => {
    throw new ServerError("UNREACHABLE", troubles.unreachable);
  });
  const answer = await response.json().catch(() => ({ error: "INVALID_INPUT", hint: `The server refused it: ${response.statusText}.` }));
  lastChange.mark = response.headers.get("Transit-Change") || lastChange.mark;
  if (response.status === 401) throw new ServerError("UNREACHABLE", troubles.refused);
  if (response.status === 502) throw new ServerError("UNREACHABLE", troubles.unreachable);
  if (!response.ok) throw new ServerError(answer.error, answer.hint);
  return answer;
}

export const intent = (/** @type {string} */ name, /** @type {object} */ input) => post(`/api/intent/${name}`, input);
export const ask = (/** @type {string} */ name, /** @type {object} */ input = {}) => post(`/api/page/${name}`, input);

/**
 * Hands over each event, and `lost` or `refused` when there is no connection. It keeps trying.
 *
 * A browser allows one host only six connections. So one of the tabs that are in sight has the stream, and passes each
 * event on to the others.
 * @param {(name: string, data: any) => void} hear
 */
export function listen(hear) {
  const name = `transit-events-${token}`;
  const channel = new BroadcastChannel(name);
  let turn = new AbortController();
  channel.addEventListener("message", ({ data }) => document.hidden || hear(data.name, data.data));

  function join() {
    turn.abort();
    if (document.hidden) return;
    turn = new AbortController();
    const { signal } = turn;
    const lead = () =>
      stream(signal, (event, data) => {
        channel.postMessage({ name: event, data });
        hear(event, data);
      });
    // A page that is not served over https has no locks.
    if (!navigator.locks) return void stream(signal, hear);
    navigator.locks.request(name, { ifAvailable: true }, (lock) => {
      if (lock) return lead();
      hear("ready", {});
      // The wait ends with an error if the tab goes out of sight first.
      return navigator.locks.request(name, { signal }, lead).catch(() => {});
    });
  }
  document.addEventListener("visibilitychange", join);
  join();
}

/**
 * Keeps a stream of events open until a signal.
 * @param {AbortSignal} signal
 * @param {(name: string, data: any) => void} hear
 */
async function stream(signal, hear) {
  const stopped = new Promise((resolve) => signal.addEventListener("abort", resolve));
  while (!signal.aborted) {
    const source = new EventSource(`/api/events?${withToken({})}`);
    for (const name of ["ready", "change", "tick", "sync", "notice"]) {
      source.addEventListener(name, (event) => hear(name, JSON.parse(/** @type {MessageEvent} */ (event).data)));
    }
    await Promise.race([stopped, new Promise((resolve) => source.addEventListener("error", resolve))]);
    const wasAnswered = source.readyState === EventSource.CLOSED;
    source.close();
    // A proxy answers for a server that is down, and a stream does not show the status.
    const isRefused = wasAnswered && await post("/api/intent/get-workflow", {}).then(() => false, (error) => error.message === troubles.refused);
    if (!signal.aborted) hear(isRefused ? "refused" : "lost", {});
    await Promise.race([stopped, new Promise((resolve) => setTimeout(resolve, 1500))]);
  }
}
