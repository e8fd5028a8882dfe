// A turn takes the computer a few seconds, so its form says that it is at work. The page does without this too.

for (const form of document.querySelectorAll("form[data-working]")) {
  const [button, bar] = [form.querySelector("button"), form.querySelector("progress")];
  const label = button.textContent;
  const show = (working) => {
    form.ariaBusy = working;
    button.textContent = working ? form.dataset.working : label;
    if (bar) bar.hidden = !working;
  };
  form.addEventListener("submit", () => show(true));
  addEventListener("pageshow", () => show(false)); // the browser's Back brings the page back as it was left
}
