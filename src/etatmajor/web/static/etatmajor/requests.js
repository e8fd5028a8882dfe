// Talking to the server, and showing why it refused.

// Gives a function that runs tasks one at a time, in order, however fast the clicks come. Meanwhile `element` is busy.
export function queue(element) {
  let last = Promise.resolve();
  let waiting = 0;
  return (task) => {
    element?.setAttribute("aria-busy", ++waiting > 0);
    const done = last.then(task).finally(() => element?.setAttribute("aria-busy", --waiting > 0));
    last = done.catch(reportError);
    return done;
  };
}

// A POST if there is a body. Gives null if the site does not answer, asks for a pause, or only a proxy answers.
export async function request(url, body, patience = 120_000, Accept = "*/*") {
  body?.delete("csrfmiddlewaretoken"); // the page's is out of date once its user has signed in again
  const headers = { Accept, "X-Script": "yes", "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? "" };
  try {
    const reply = await fetch(url, { method: body ? "POST" : "GET", body, headers, signal: AbortSignal.timeout(patience) });
    if (reply.status > 501 || reply.status === 429) return null;
    const link = document.getElementById("session-ended");
    link.hidden = !reply.headers.has("X-Session-Ended");
    link.textContent = link.hidden ? "" : link.dataset.text;
    return { ok: reply.ok && !reply.redirected, headers: reply.headers, text: await reply.text() };
  } catch {
    return null;
  }
}

export const pageOf = (reply) => new DOMParser().parseFromString(reply?.text ?? "", "text/html");

// What a page gives as the causes of a refusal, or else `otherwise`.
export function causesOf(page, otherwise) {
  const causes = [...page.querySelectorAll(".errors li, .errorlist li")].map((item) => item.textContent);
  return causes.length ? causes : [otherwise];
}

export const listItem = (textContent) => Object.assign(document.createElement("li"), { textContent });

export function complain(list, causes) {
  list.replaceChildren(...causes.map(listItem));
  list.hidden = !causes.length;
}
