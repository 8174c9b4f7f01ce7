export function lastName(path: string): string {
  return path.split("/").findLast(Boolean) ?? path;
}

/** A path inside the folder, without the folder. Any other stays whole. */
export function relativeTo(folder: string | undefined, path: string): string {
  return folder && path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : path;
}

export function withTilde(home: string | undefined, path: string): string {
  return home && `${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}
