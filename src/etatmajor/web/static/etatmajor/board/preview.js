// A form that is sent twice: to see what was understood, then to apply it. The page stays, so the files stay chosen.

const form = document.getElementById("upload");
const preview = document.getElementById("preview");
const errors = document.getElementById("errors");
const apply = form.elements.apply;

function complain(causes) {
  errors.replaceChildren(...causes.map((textContent) => Object.assign(document.createElement("li"), { textContent })));
  errors.hidden = !causes.length;
  if (causes.length) errors.scrollIntoView({ block: "center" });
}

// In one field, as a module may have more kinds than a form may have fields.
function kinds() {
  const cells = (row) => [...row.querySelectorAll("input, select")].map((cell) => cell.value);
  return JSON.stringify([...preview.querySelectorAll("[data-kind]")].map((row) => [row.dataset.kind, ...cells(row)]));
}

function show(html) {
  preview.innerHTML = html; // the server has escaped every name in it
  for (const input of preview.querySelectorAll("[data-column]")) {
    const heading = input.closest("table").rows[0].cells[input.closest("td").cellIndex];
    input.setAttribute("aria-label", heading.textContent);
  }
  apply.hidden = !html;
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const body = new FormData(form, event.submitter);
  body.set("kinds", kinds());
  form.inert = true;
  const answer = await fetch(location.href, { method: "POST", body })
    .then((response) => response.json())
    .catch(() => ({ errors: [form.dataset.failed] }));
  form.inert = false;
  if (answer.go) location.assign(answer.go);
  if (answer.html) show(answer.html);
  complain(answer.errors ?? []);
});

document.getElementById("sent").addEventListener("input", () => show(""));
