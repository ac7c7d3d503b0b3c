// @ts-check
// Starts the WebAssembly. Leptos's own loader waits for an idle moment, which a frame may never get.
const module = "/pkg/concord.js";
const concord = await import(module);
await concord.default({ module_or_path: "/pkg/concord.wasm" });
concord.hydrate();
for (const island of document.querySelectorAll("leptos-island")) {
  concord[island.getAttribute("data-component") ?? ""](island);
}

export {};
