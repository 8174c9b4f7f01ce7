export interface Corner {
  x: number;
  y: number;
}

/** Top left, top right, bottom right, bottom left. */
export type Corners = [Corner, Corner, Corner, Corner];

/** Whether the corners go round a page clockwise, with no dent or twist. */
export function isPage(corners: Corners): boolean {
  return corners.every((a, index) => {
    const [b, c] = [corners[(index + 1) % 4], corners[(index + 2) % 4]] as [Corner, Corner];
    return (b.x - a.x) * (c.y - b.y) - (b.y - a.y) * (c.x - b.x) > 0;
  });
}

/** Undoes the perspective of a page whose corners are given in the photo's pixels. */
export function straighten(photo: ImageData, [a, b, c, d]: Corners): ImageData {
  const length = (from: Corner, to: Corner): number => Math.hypot(to.x - from.x, to.y - from.y);
  const page = new ImageData(
    Math.ceil(Math.max(length(a, b), length(d, c))),
    Math.ceil(Math.max(length(a, d), length(b, c))),
  );
  // The projection that takes the unit square to the four corners.
  const skew = { x: a.x - b.x + c.x - d.x, y: a.y - b.y + c.y - d.y };
  const determinant = (b.x - c.x) * (d.y - c.y) - (d.x - c.x) * (b.y - c.y);
  const tiltAcross = (skew.x * (d.y - c.y) - skew.y * (d.x - c.x)) / determinant;
  const tiltDown = (skew.y * (b.x - c.x) - skew.x * (b.y - c.y)) / determinant;
  const { data, width, height } = photo;
  const [output, stride] = [page.data, 4 * width];

  let index = 0;
  for (let row = 0; row < page.height; row++) {
    for (let column = 0; column < page.width; column++) {
      const across = (column + 0.5) / page.width;
      const down = (row + 0.5) / page.height;
      const depth = tiltAcross * across + tiltDown * down + 1;
      const x =
        ((b.x * (1 + tiltAcross) - a.x) * across + (d.x * (1 + tiltDown) - a.x) * down + a.x) /
          depth -
        0.5;
      const y =
        ((b.y * (1 + tiltAcross) - a.y) * across + (d.y * (1 + tiltDown) - a.y) * down + a.y) /
          depth -
        0.5;
      const left = Math.max(0, Math.min(width - 2, Math.floor(x)));
      const top = Math.max(0, Math.min(height - 2, Math.floor(y)));
      // Each channel is a blend of the four nearest pixels.
      for (let at = top * stride + 4 * left, end = at + 3; at < end; at++) {
        const upper = (data[at] as number) * (1 + left - x) + (data[at + 4] as number) * (x - left);
        const lower =
          (data[at + stride] as number) * (1 + left - x) +
          (data[at + stride + 4] as number) * (x - left);
        output[index++] = upper * (1 + top - y) + lower * (y - top);
      }
      output[index++] = 255;
    }
  }
  return page;
}
