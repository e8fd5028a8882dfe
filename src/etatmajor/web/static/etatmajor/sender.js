// The requests of a board or a map. They go one at a time, and none overtakes a change that has had no reply.
// They last as long as the page does. A roster's outlast it: see skirmish/taps.js.

import { exchange, newId } from "./editing.js";
import { queue } from "./requests.js";
import { RETRY, holdLinks, onDiscard, showWaiting, unexplained } from "./waiting.js";

// `element` is busy meanwhile. `reload` asks for the document again, and `stalled` is called when a request has no reply.
// Gives a function that takes a request, and gives whether it was accepted. A request has:
// - `address`, a function, which is called when its turn comes;
// - `show`, to take the reply, whose `errors` include those of the requests just before it;
// - `fields` and a `label`, if it is a change.
export function sender(element, reload, stalled = () => {}) {
  const inTurn = queue(element);
  let waiting = [];
  let refusals = [];
  let failure = null;
  let timer;

  const changes = () => waiting.filter((request) => request.fields);

  function showFailure() {
    showWaiting(failure?.trouble, failure?.errors.join(" "), changes().map((change) => change.label));
    // Undo names a saved change, and would fall on one that waits.
    for (const steps of document.querySelectorAll("fieldset[data-steps]")) steps.disabled = Boolean(failure && changes().length);
  }

  function drop(dropped) {
    waiting = waiting.filter((request) => !dropped.includes(request));
    for (const request of dropped) request.settle(false);
  }

  async function sendAll() {
    clearTimeout(timer);
    while (waiting.length) {
      const [request] = waiting;
      const state = await exchange(request.address(), request.fields, { id: request.id, failed: unexplained });
      failure = state.trouble ? state : null;
      if (failure) {
        if (!request.fields && !state.passing) drop([request]);
        if (state.passing) timer = setTimeout(inTurn, RETRY, sendAll);
        stalled();
        return showFailure();
      }
      waiting = waiting.filter((other) => other !== request);
      refusals = [...new Set([...refusals, ...state.errors])];
      request.show({ ...state, errors: refusals });
      request.settle(!state.errors.length);
      showFailure();
    }
  }

  onDiscard(() => {
    drop(waiting);
    showFailure();
    reload();
  });
  holdLinks(() => !failure && changes().length && inTurn(() => !failure && !refusals.length));
  addEventListener("beforeunload", (event) => changes().length && event.preventDefault());

  return (request) => {
    const key = request.fields && `${request.address()} ${request.fields}`;
    if (key && key === waiting.at(-1)?.key) return waiting.at(-1).accepted; // a second tap before the reply
    if (!waiting.length) refusals = [];
    if (failure) drop(waiting.filter((other) => !other.fields)); // what they asked to see is out of date
    const entry = { ...request, key, id: newId() };
    entry.accepted = new Promise((resolve) => (entry.settle = resolve));
    waiting.push(entry);
    showFailure();
    inTurn(sendAll);
    return entry.accepted;
  };
}
