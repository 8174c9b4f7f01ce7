/** Keeps the app inside the part of the screen that the keyboard leaves, as iOS won't resize the page. */
export function followVisualViewport(): void {
  const viewport = window.visualViewport as VisualViewport;
  const { style } = document.documentElement;
  function fit(): void {
    // A pinch shrinks the visual viewport too, and must not reflow the page.
    const isCovered =
      viewport.scale < 1.01 && viewport.height < document.documentElement.clientHeight - 1;
    style.setProperty("--viewport-height", isCovered ? `${viewport.height}px` : null);
    style.setProperty("--viewport-top", isCovered ? `${viewport.offsetTop}px` : null);
    style.setProperty("--safe-bottom", isCovered ? "0px" : null);
  }
  // Safari's figures are out of date until the next frame.
  for (const event of ["resize", "scroll"])
    viewport.addEventListener(event, () => requestAnimationFrame(fit));
}
