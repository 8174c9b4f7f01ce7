import sharp from "sharp";

export async function decode(image: Buffer) {
  const {
    data,
    info: { width, height },
  } = await sharp(image)
    .flatten({ background: "white" })
    .toColourspace("srgb")
    .raw()
    .toBuffer({ resolveWithObject: true });
  const pixel = (index) => [...data.subarray(3 * index, 3 * index + 3)];
  return {
    width,
    height,
    /** The colour at a share of the width and of the height. */
    at: (x, y) => pixel(Math.floor(y * height) * width + Math.floor(x * width)),
    count(matches) {
      let count = 0;
      for (let index = 0; index < data.length; index += 3)
        if (matches(data[index], data[index + 1], data[index + 2])) count++;
      return count;
    },
    inkInColumn: (column) =>
      Array.from({ length: height }, (_, row) => pixel(row * width + column)[0]).filter(
        (red) => red < 128,
      ).length,
  };
}

export const isRed = (red, green, blue) => red > 180 && green < 90 && blue < 90;
export const isGreen = (red, green, blue) => green > 180 && red < 90 && blue < 90;
export const isBlue = (red, green, blue) => blue > 180 && red < 90 && green < 130;

/** A picture of coloured rectangles, ready for sharp to write in any format. */
export function paintImage(width, height, background, ...boxes) {
  const shapes = boxes.map(
    ([fill, x, y, w, h]) => `<rect fill="${fill}" x="${x}" y="${y}" width="${w}" height="${h}"/>`,
  );
  return sharp(
    Buffer.from(
      `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"><rect width="100%" height="100%" fill="${background}"/>${shapes.join("")}</svg>`,
    ),
  );
}

export const asFile = (name, buffer) => ({
  name,
  mimeType: "application/octet-stream",
  buffer: Buffer.from(buffer),
});
