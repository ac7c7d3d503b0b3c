// @ts-check
// Sends a tool's form without leaving the page, so that its files stay chosen and long work shows as such.

/** @type {AbortController | undefined} */
let underWay;

/** @returns {HTMLFormElement} */
const shownForm = () => /** @type {HTMLFormElement} */ (document.querySelector("form.tool"));

/** @param {string} html */
const formIn = (html) => new DOMParser().parseFromString(html, "text/html").querySelector("form.tool");

/** @param {Element} form */
const openRow = (form) => form.querySelector(".shared-tools h2")?.textContent;

/**
 * Keeps the form in this tab's history, for Back and reloading. Opening a row of a codebook is a step of its own.
 * @param {Element} fresh
 */
function remember(fresh) {
  // The share dialog may show a delete key.
  if (fresh.querySelector("dialog")) {
    return;
  }
  try {
    history[openRow(fresh) === openRow(shownForm()) ? "replaceState" : "pushState"]({ form: fresh.outerHTML }, "");
  } catch {
    // A browser may refuse a very long paste. An older result must not come back in its place.
    history.replaceState(null, "");
  }
}

function restore() {
  const saved = formIn(history.state?.form ?? "");
  if (saved) {
    underWay?.abort();
    show(saved, null);
  }
}

/** @param {string} text */
function say(text) {
  shownForm().querySelector(".submit [role=status]")?.replaceChildren(text);
}

/** @param {HTMLButtonElement | null} button */
async function send(button) {
  const form = shownForm();
  underWay?.abort();
  underWay = new AbortController();
  const { signal } = underWay;
  form.ariaBusy = "true";
  say("Working…");
  const request = { method: "POST", body: new FormData(form, button), signal };
  const html = await fetch(location.pathname, request)
    .then((reply) => reply.text())
    .catch(String);
  if (signal.aborted) {
    return;
  }
  const fresh = formIn(html);
  form.ariaBusy = null;
  if (fresh) {
    remember(fresh);
    show(fresh, button);
  } else {
    say("Concord could not be reached, or is busy. Nothing is lost: try again.");
  }
}

/**
 * @param {Element} fresh
 * @param {HTMLButtonElement | null} button
 */
function show(fresh, button) {
  const form = shownForm();
  const changed = button ? null : /** @type {HTMLSelectElement} */ (document.activeElement)?.name;
  for (const input of button?.value === "example" ? [] : form.querySelectorAll("input[type=file]")) {
    fresh.querySelector(`#${input.id}`)?.replaceWith(input);
  }
  for (const fold of form.querySelectorAll("details.fold[id][open]")) {
    fresh.querySelector(`#${fold.id}`)?.toggleAttribute("open", fold.id !== "reading" || !button);
  }
  form.replaceWith(fresh);
  const dialog = fresh.querySelector("dialog");
  dialog?.removeAttribute("open");
  dialog?.showModal();
  dialog?.querySelector("[data-copy=link]")?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  const again =
    changed && /** @type {HTMLElement | null} */ (fresh.querySelector(`select[name="${CSS.escape(changed)}"]`));
  if (again) {
    again.focus();
  } else if (!dialog) {
    document.getElementById("result")?.focus({ preventScroll: true });
    document.getElementById("result")?.scrollIntoView();
  }
}

document.addEventListener("submit", (event) => {
  const button = /** @type {HTMLButtonElement | null} */ (event.submitter);
  // A download leaves the page as it is.
  if (button?.value.startsWith("export:")) {
    return;
  }
  event.preventDefault();
  // A second press would store a second link, and lose the key to the first.
  if (!(shownForm().ariaBusy && button?.value.startsWith("share:"))) {
    send(button);
  }
});

document.addEventListener("input", ({ target }) => {
  const form = shownForm();
  if (target instanceof HTMLSelectElement && form.querySelector("#result")) {
    send(null);
    return;
  }
  // The page holds one set of data, so pasting drops the files.
  for (const input of target instanceof HTMLTextAreaElement ? form.querySelectorAll("input[type=file]") : []) {
    /** @type {HTMLInputElement} */ (input).value = "";
  }
  if (form.querySelector(".lead")) {
    form.querySelector("#result")?.classList.add("outdated");
    say("Outdated: press Calculate.");
  }
});

addEventListener("popstate", restore);
if (shownForm().querySelector("#result") && !history.state) {
  remember(shownForm());
} else {
  restore();
}

export {};
