const SIGNATURES: Array<[mediaType: string, start: RegExp]> = [
  ["image/png", /^89504e470d0a1a0a/],
  ["image/jpeg", /^ffd8ff/],
  ["image/gif", /^47494638/],
  ["image/webp", /^52494646.{8}57454250/],
];

/** Goes by the bytes. SVG is left out on purpose, since it can carry scripts. */
export function findImageType(content: Buffer): string | undefined {
  const start = content.toString("hex", 0, 12);
  return SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
}
