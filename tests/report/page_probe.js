// Appended to a report's page: presses each button, and says in one line what it found.
addEventListener("load", () => {
  let saved = 0;
  let lastSaved = null;
  window.Blob = function ([text]) {
    lastSaved = new DOMParser().parseFromString(text, "image/svg+xml");
  };
  URL.createObjectURL = () => "#";
  HTMLAnchorElement.prototype.click = function () {
    const isDrawing = lastSaved.documentElement instanceof SVGSVGElement;
    if (isDrawing && !lastSaved.querySelector("parsererror") && this.download.endsWith(".svg")) {
      saved += 1;
    }
  };
  for (const button of document.querySelectorAll("button")) button.click();
  const root = document.documentElement;
  console.log(
    [
      `figures ${document.querySelectorAll("figure").length}`,
      `saved ${saved}`,
      `requests ${performance.getEntriesByType("resource").length}`,
      `scripts ${document.scripts.length}`,
      `overflow ${root.scrollWidth > root.clientWidth}`,
      `first label ${document.querySelector("td").textContent}`,
    ].join(", "),
  );
});
