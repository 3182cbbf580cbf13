// Calls to the server. A refusal becomes an Error with the server's own words.
import { sessionId } from "./session.js";
import { update } from "./store.js";

export const serverUrl = new URL("..", import.meta.url).href.replace(/\/$/, "");

export async function send(name, body) {
  const options = { headers: { "X-Session-Id": sessionId } };
  if (body !== undefined)
    Object.assign(options, { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) });
  const reply = await fetch(`${serverUrl}/web/api/${name}`, options).catch(() => {
    throw new Error("The server did not answer. Check the connection and try again.");
  });
  if (reply.ok) return reply;
  const { detail } = await reply.json().catch(() => ({}));
  throw Object.assign(new Error(detail ?? `The server answered with status ${reply.status}.`), {
    status: reply.status,
  });
}

export const ask = async (name, body) => (await send(name, body)).json();

/** Tell the visitor why a call failed, and whether it cost them the episode. */
export async function report(error, title) {
  const gone = error.status === 409 && (await ask("state").catch(() => true)) === null;
  const notice = gone
    ? { title: "This episode is gone.", text: "It sat idle for too long, or the server restarted.", restart: true }
    : { title, text: error.message };
  update({ notice, watching: false });
}
