import { randomToken, sha256 } from "../../hash";

/** Short-lived secrets that work once. They are kept hashed, and only in memory. */
export class OneUseTokens<Value> {
  private readonly tokens = new Map<string, { value: Value; expiresAt: number }>();

  constructor(private readonly lifetimeMs: number) {}

  issue(value: Value): { token: string; expiresAt: number } {
    for (const [hash, { expiresAt }] of this.tokens)
      if (expiresAt <= Date.now()) this.tokens.delete(hash);
    const token = randomToken(16);
    const expiresAt = Date.now() + this.lifetimeMs;
    this.tokens.set(sha256(token), { value, expiresAt });
    return { token, expiresAt };
  }

  spend(token: string): Value | undefined {
    const hash = sha256(token);
    const found = this.tokens.get(hash);
    this.tokens.delete(hash);
    return found && found.expiresAt > Date.now() ? found.value : undefined;
  }
}
