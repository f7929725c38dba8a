import { isRecord, mapFields } from "../plain-data.js";

const REMOVED = "[removed]";
/** A shorter one would be found inside ordinary words and numbers. */
const SHORTEST = 6;
const SECRET_NAME = /auth(?!enticate)|cookie|secret|passw|token|key|signature|credential/i;
/** In a body a "token" is as often an asset, and a "key" a ledger's. */
const SECRET_FIELD =
  /(?<="[\w-]{0,40}(?:secret|passw|mnemonic|(?:private|api)[_-]?key|(?:access|refresh|auth|id)[_-]?token|authorization)[\w-]{0,40}"\s{0,9}:\s{0,9}")(?:[^"\\]|\\.)+/gi;

/** What must not reach a report. */
export class Secrets {
  private readonly texts = new Set<string>();
  private readonly patterns = [SECRET_FIELD];

  add(secret: string | RegExp): void {
    if (secret instanceof RegExp) this.patterns.push(new RegExp(secret, `${secret.flags.replace("g", "")}g`));
    else if (secret.length >= SHORTEST)
      for (const form of [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)])
        this.texts.add(form);
  }

  /** Learns those that go by a telling name, so that an echo of one is removed too. */
  ofHeaders(headers: Readonly<Record<string, string>>): Record<string, string> {
    const hide = ([name, value]: [string, string]): [string, string] => {
      if (!SECRET_NAME.test(name)) return [name, value];
      this.add(value.replace(/^(bearer|basic|token) +/i, ""));
      return [name, REMOVED];
    };
    return Object.fromEntries(Object.entries(headers).map(hide));
  }

  ofUrl(url: URL): string {
    const shown = new URL(url);
    for (const [name, value] of url.searchParams) {
      if (!SECRET_NAME.test(name)) continue;
      this.add(value);
      shown.searchParams.set(name, "removed");
    }
    this.add(url.password);
    [shown.username, shown.password] = ["", ""];
    return shown.href;
  }

  removeFrom<T>(value: T): T {
    if (Array.isArray(value)) return value.map((item: unknown) => this.removeFrom(item)) as T;
    if (isRecord(value)) return mapFields(value, (item) => this.removeFrom(item)) as T;
    if (typeof value !== "string") return value;
    // One may be the start of another.
    const secrets = [...[...this.texts].sort((left, right) => right.length - left.length), ...this.patterns];
    return secrets.reduce<string>((text, secret) => text.replaceAll(secret, REMOVED), value) as T;
  }
}
