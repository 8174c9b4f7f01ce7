/** Real input events through CDP, which alone can carry a Pencil's pressure and tilt. */
export async function attachPen(page) {
  const cdp = await page.context().newCDPSession(page);
  const send = (type, [x, y, force = 0.5], extra = {}) =>
    cdp.send("Input.dispatchMouseEvent", {
      type,
      x,
      y,
      force,
      pointerType: "pen",
      button: "left",
      buttons: 1,
      ...extra,
    });
  const pen = {
    cdp,
    down: (point) => send("mousePressed", point, { clickCount: 1 }),
    move: (point, extra?) => send("mouseMoved", point, extra),
    up: (point) => send("mouseReleased", point, { buttons: 0, clickCount: 1 }),
    async draw(points) {
      await pen.down(points[0]);
      for (const point of points.slice(1)) await pen.move(point);
      await pen.up(points.at(-1));
    },
    touch: (type, points) =>
      cdp.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: points.map(([x, y], id) => ({ x, y, id })),
      }),
  };
  return pen;
}

export function line([fromX, fromY, fromForce = 0.5], [toX, toY, toForce = fromForce], steps = 8) {
  return Array.from({ length: steps + 1 }, (_, step) => {
    const between = (from, to) => from + ((to - from) * step) / steps;
    return [between(fromX, toX), between(fromY, toY), between(fromForce, toForce)];
  });
}
