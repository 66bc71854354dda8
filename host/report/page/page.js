// A drawing holds its own light colours, so it is saved as it stands, whatever the page's theme.
for (const button of document.querySelectorAll("button[data-width]")) {
  button.addEventListener("click", () => {
    const figure = button.closest("figure");
    const drawing = figure.querySelector(`.${button.dataset.width} svg`);
    const text = new XMLSerializer().serializeToString(drawing);
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
    link.download = `${figure.dataset.name}-${button.dataset.width}.svg`;
    link.click();
  });
}
