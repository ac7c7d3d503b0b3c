// @ts-check
// Starts the WebAssembly. Leptos's own loader waits for an idle moment, which a frame may never get.
/** @param {string} id */
const address = (id) => document.getElementById(id)?.getAttribute("href") ?? "";
const concord = await import(address("glue"));
await concord.default({ module_or_path: address("wasm") });
concord.hydrate();
for (const island of document.querySelectorAll("leptos-island")) {
  concord[island.getAttribute("data-component") ?? ""](island);
}

export {};
