export function invitationIn(link: string): string | null {
  return /#pair=([\w-]+)/.exec(link)?.[1] ?? null;
}

/** An iPad says that it is a Mac, but no Mac has a touch screen. */
export function guessDeviceName(): string {
  const { userAgent, maxTouchPoints } = navigator;
  if (userAgent.includes("iPhone")) return "iPhone";
  if (userAgent.includes("iPad") || (userAgent.includes("Macintosh") && maxTouchPoints > 1))
    return "iPad";
  if (userAgent.includes("Android")) return "Android";
  return userAgent.includes("Macintosh") ? "Mac browser" : "Browser";
}

/** On iOS, Safari and the installed app share no storage, so pairing in Safari would not carry over. */
export function shouldInstallFirst(): boolean {
  const isInstalled =
    matchMedia("(display-mode: standalone)").matches ||
    (navigator as { standalone?: boolean }).standalone === true;
  return !isInstalled && ["iPad", "iPhone"].includes(guessDeviceName());
}
