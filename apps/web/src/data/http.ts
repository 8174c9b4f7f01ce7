import { LapdeskError, type Outcome, unwrap } from "@lapdesk/protocol";

export function unreachable(): LapdeskError {
  return new LapdeskError("unreachable", "The Mac can't be reached.");
}

/** Resolves with a successful response. Every failure is a `LapdeskError`. */
export async function request(
  url: string,
  credential: string | null,
  init: RequestInit = {},
): Promise<Response> {
  const headers = new Headers(init.headers);
  if (credential) headers.set("authorization", `Bearer ${credential}`);
  const response = await fetch(url, { ...init, headers }).catch(() => null);
  if (response?.ok) return response;
  // A proxy with no bridge behind it answers in words of its own.
  const outcome = (await response?.json().catch(() => null)) as Outcome | null | undefined;
  if (outcome?.ok === false) unwrap(outcome);
  throw unreachable();
}

export async function readValue<Value>(response: Promise<Response>): Promise<Value> {
  return unwrap((await (await response).json()) as Outcome<Value>);
}
