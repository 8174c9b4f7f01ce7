// Writes THIRD_PARTY_NOTICES.md from the installed packages. With --check, fails when it is out of date.

import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const FILE = "THIRD_PARTY_NOTICES.md";

function readLicence(folder) {
  const name = readdirSync(folder)
    .toSorted()
    .find((each) => /^licen[cs]e/i.test(each));
  return (
    name &&
    readFileSync(join(folder, name), "utf8")
      .replace(/[ \t\r]+$/gm, "")
      .trim()
  );
}

const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
// Optional packages differ by platform, and bring their own notices when npm installs them.
const shipped = Object.entries(packages).filter(
  ([folder, { dev, devOptional, optional, link }]) =>
    folder.includes("node_modules/") && !dev && !devOptional && !optional && !link,
);

const usersByText = new Map();
for (const [folder, { version, license = "no licence named" }] of shipped) {
  const text =
    readLicence(folder) ?? `The package names its licence, ${license}, and holds no text.`;
  const name = folder.split("node_modules/").at(-1);
  usersByText.set(text, [...(usersByText.get(text) ?? []), `${name} ${version} (${license})`]);
}

const notices = [
  "# Third-party notices",
  "Lapdesk bundles or installs these packages. `npm run notices` generates this file.",
  ...[...usersByText].map(
    ([text, users]) => `## ${users.join(", ")}\n\n\`\`\`\`text\n${text}\n\`\`\`\``,
  ),
].join("\n\n");

if (!process.argv.includes("--check")) {
  writeFileSync(FILE, `${notices}\n`);
} else if (!existsSync(FILE) || readFileSync(FILE, "utf8") !== `${notices}\n`) {
  console.error(`${FILE} is out of date. Run \`npm run notices\`.`);
  process.exitCode = 1;
}
