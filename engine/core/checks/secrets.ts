import { isRecord, mapFields } from "../values/plain-data.js";
import {
  escapeRegExp,
  isPlainHeader,
  partsOfHeader,
  partsOfUrl,
  REMOVED,
  SHORTEST_SECRET,
  spellingsOf,
} from "./request-secrets.js";

const SECRET_NAME = /auth(?!enticate)|cookie|secret|passw|token|key|signature|credential/i;
/** In a body a "token" is as often an asset, and a "key" a ledger's. */
const SECRET_FIELD =
  /(?<="[\w-]{0,40}(?:secret|passw|mnemonic|(?:private|api)[_-]?key|(?:access|refresh|auth|id)[_-]?token|authorization)[\w-]{0,40}"\s{0,9}:\s{0,9}")(?:[^"\\]|\\.)+/gi;
/** Such as "facilitator" in a path. To remove it wherever it stands would garble every message. */
const PLAIN_WORD = /^[a-z]{1,12}$/;
/** Long, with digits and small letters, as generated keys are. */
const GENERATED = /^(?=.*\d)(?=.*[a-z])[\w-]{20,}$/;

/** What must not reach a report. */
export class Secrets {
  private readonly texts = new Set<string>();
  /** Paths and queries, by their text. They are known by their punctuation, however short they are. */
  private readonly urlEnds = new Map<string, { readonly pattern: RegExp; readonly shown: string }>();
  private readonly patterns = [SECRET_FIELD];

  /** @param environment The values of the run's variables, which is where a suite gets its keys. */
  constructor(private readonly environment: () => readonly string[] = () => []) {}

  /** Of a URL, all but its origin is secret. */
  add(secret: string | RegExp | URL): void {
    if (secret instanceof RegExp) this.patterns.push(new RegExp(secret, `${secret.flags.replace("g", "")}g`));
    else if (secret instanceof URL) this.addUrl(secret);
    else if (secret.length >= SHORTEST_SECRET) for (const spelling of spellingsOf(secret)) this.texts.add(spelling);
  }

  /** Any header may carry a key. Each is learned, so that an echo of it is removed too. */
  ofRequestHeaders(headers: Readonly<Record<string, string>>): Record<string, string> {
    const hide = ([name, value]: [string, string]): [string, string] => {
      if (isPlainHeader(name)) return [name, value];
      for (const part of partsOfHeader(value)) this.add(part);
      return [name, REMOVED];
    };
    return Object.fromEntries(Object.entries(headers).map(hide));
  }

  ofReplyHeaders(headers: Readonly<Record<string, string>>): Record<string, string> {
    const hide = ([name, value]: [string, string]): [string, string] => {
      if (!SECRET_NAME.test(name)) return [name, value];
      // What follows a cookie's value, such as its path, is no secret.
      for (const part of partsOfHeader(value.replace(/;.*/, ""))) this.add(part);
      return [name, REMOVED];
    };
    return Object.fromEntries(Object.entries(headers).map(hide));
  }

  /** The route is evidence, so only the parts that look like keys, or came from the environment, are learned. */
  ofUrl(url: URL): string {
    const variables = this.environment();
    for (const value of variables) {
      if (URL.canParse(value) && new URL(value).origin === url.origin) this.addUrl(new URL(value));
    }
    for (const part of partsOfUrl(url)) {
      if (GENERATED.test(part) || variables.includes(part)) this.add(part);
    }
    const shown = new URL(url);
    for (const [name, value] of url.searchParams) {
      if (!SECRET_NAME.test(name)) continue;
      this.add(value);
      shown.searchParams.set(name, "removed");
    }
    this.add(url.password);
    shown.username = "";
    shown.password = "";
    shown.hash = "";
    return shown.href;
  }

  removeFrom<T>(value: T): T {
    // One may be the start of another.
    const texts = [...this.texts].sort((left, right) => right.length - left.length);
    const clean = (item: unknown): unknown => {
      if (Array.isArray(item)) return item.map(clean);
      if (isRecord(item)) return mapFields(item, clean);
      if (typeof item !== "string") return item;
      let text = item;
      for (const { pattern, shown } of this.urlEnds.values()) text = text.replace(pattern, shown);
      for (const secret of [...texts, ...this.patterns]) text = text.replaceAll(secret, REMOVED);
      return text;
    };
    return clean(value) as T;
  }

  private addUrl(url: URL): void {
    for (const end of [url.pathname.replace(/\/+$/, ""), url.search].filter(Boolean)) {
      // After two slashes comes a host.
      const pattern = new RegExp(`(?<!:/)${escapeRegExp(end)}(?![\\w-])`, "g");
      this.urlEnds.set(end, { pattern, shown: end.charAt(0) + REMOVED });
    }
    for (const part of partsOfUrl(url)) {
      if (!PLAIN_WORD.test(part) || !url.pathname.includes(part)) this.add(part);
    }
  }
}
