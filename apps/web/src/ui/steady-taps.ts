/** About how long a finger takes from deciding to landing. */
const UNSTEADY_MS = 350;
const NOTICEABLE_MOVE = 12;

interface Sighting {
  x: number;
  y: number;
  timer?: ReturnType<typeof setTimeout>;
}

/** Where an element is, leaving out what the user did by scrolling. */
function locate(element: Element): Sighting {
  const { x, y } = element.getBoundingClientRect();
  let scrolled = 0;
  for (let parent = element.parentElement; parent; parent = parent.parentElement)
    scrolled += parent.scrollTop;
  return { x, y: y + scrolled };
}

/** Makes an element marked `data-steady` ignore taps just after it appears or moves. */
export function guardMovingTargets(root: HTMLElement): void {
  const sightings = new WeakMap<Element, Sighting>();
  let isDue = false;

  function check(): void {
    isDue = false;
    const seen = [...root.querySelectorAll("[data-steady]")].map((element) => ({
      element,
      now: locate(element),
    }));
    for (const { element, now } of seen) {
      const before = sightings.get(element);
      if (before && Math.hypot(now.x - before.x, now.y - before.y) < NOTICEABLE_MOVE) continue;
      clearTimeout(before?.timer);
      element.toggleAttribute("data-unsteady", true);
      sightings.set(element, {
        ...now,
        timer: setTimeout(() => element.removeAttribute("data-unsteady"), UNSTEADY_MS),
      });
    }
  }

  new MutationObserver(() => {
    if (!isDue) requestAnimationFrame(check);
    isDue = true;
  }).observe(root, { childList: true, subtree: true });
}
