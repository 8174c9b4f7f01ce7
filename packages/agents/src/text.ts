const MAX_LINE_CHARACTERS = 140;

/** The first line that says something, without Markdown's marks, short enough for a card. */
export function headline(text: string): string {
  const line = /\S.*/.exec(text.slice(0, 2000))?.[0] ?? "";
  const plain = line.replace(/^(#+|>|[-*])\s+|\*\*|`/g, "").trim();
  const characters = Array.from(plain);
  if (characters.length <= MAX_LINE_CHARACTERS) return plain;
  return `${characters.slice(0, MAX_LINE_CHARACTERS - 1).join("")}…`;
}

/** Keeps the start and the end, where output says most, and says how much was cut. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const cut = (text.length - limit).toLocaleString("en-US");
  return `${text.slice(0, limit / 2)}\n… ${cut} characters not shown …\n${text.slice(-limit / 2)}`;
}
