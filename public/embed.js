// @ts-check
// Optional, for pages that embed Concord: makes each widget's height follow its content.
(() => {
  /** @returns {NodeListOf<HTMLIFrameElement>} */
  const widgets = () => document.querySelectorAll("iframe[data-concord]");

  // A sandboxed frame has no origin, so the sender is told by its window.
  addEventListener("message", ({ source, data }) => {
    for (const widget of widgets()) {
      if (widget.contentWindow === source && Number.isFinite(data?.concordHeight)) {
        widget.style.height = `${data.concordHeight}px`;
      }
    }
  });

  // A widget that loaded before this script has already spoken.
  for (const widget of widgets()) {
    widget.contentWindow?.postMessage("concordHeight", "*");
  }
})();
