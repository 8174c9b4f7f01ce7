export type Paper = "light" | "dark";

/** Elements name their colour, so that ink stays readable when the paper changes. */
export const COLOURS = {
  black: { light: "#1b1b1f", dark: "#f1f1f4" },
  red: { light: "#e0281f", dark: "#ff6b62" },
  blue: { light: "#0b63d8", dark: "#64a8ff" },
  green: { light: "#178a3a", dark: "#52d273" },
  yellow: { light: "#f2b400", dark: "#ffd43b" },
} as const;
export type Colour = keyof typeof COLOURS;

export const PAPER_COLOURS: Record<Paper, string> = { light: "#ffffff", dark: "#1a1a1d" };
