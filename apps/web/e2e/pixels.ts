/** Decodes an image in the page, and counts the pixels in each column that are darker than mid-grey. */
export function inkByColumn(page, image: Buffer) {
  return page.evaluate(
    async (bytes) => {
      const bitmap = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const brush = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
      brush.drawImage(bitmap, 0, 0);
      const { data, width } = brush.getImageData(0, 0, bitmap.width, bitmap.height);
      const columns = Array.from({ length: width }, () => 0);
      for (let pixel = 0; pixel < data.length / 4; pixel++)
        if (data[pixel * 4] < 128) columns[pixel % width]++;
      return columns;
    },
    [...image],
  );
}
