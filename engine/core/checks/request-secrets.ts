// Which parts of a request may be a key. Providers put one in the password, the path, the query or any header.

export const REMOVED = "[removed]";
/** A shorter secret would be found inside ordinary words and numbers. */
export const SHORTEST_SECRET = 6;

/** Headers that say only what form a message has. */
const PLAIN_HEADER = /^(accept(-encoding|-language)?|content-(type|length|encoding))$/i;

/** How fetch begins the errors in which it quotes a URL or a header. */
const FETCH_ECHO = /(Failed to parse URL|a URL that includes credentials)(?: from|:) .*/s;
const HEADERS_ECHO = /(?<=Headers\.\w+: )".*"(?= is an invalid header)/s;

/** With no scheme, a URL is told from a file by a port, a password, a query, or a host's name of three words. */
const LIKE_A_URL = /^\w{2,}:\/|:\/\/|^[\w.[\]:-]+:\d+[/?]|^[^\s:/]*:[^\s/\\]+@|^[\w-]+(\.[\w-]+){2,}\/|\?\w+=/;

export const isLikeUrl = (text: string): boolean => LIKE_A_URL.test(text);

export const isPlainHeader = (name: string): boolean => PLAIN_HEADER.test(name);

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** The origin, and a mark where there is more. */
export function shownUrl(url: string | URL): string {
  const { origin, pathname, search, hash } = new URL(url);
  return pathname + search + hash === "/" ? origin : `${origin}/...`;
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    // A lone % is legal in a URL, and stands for itself.
    return text;
  }
}

/** The user, the password, each segment of the path and each value of the query, as sent and as a server reads them. */
export function partsOfUrl({ username, password, pathname, search, searchParams }: URL): string[] {
  // In `?abc123` the name is the key.
  const values = search.split(/[?&]/).map((pair) => pair.slice(pair.indexOf("=") + 1));
  const sent = [username, password, ...pathname.split("/"), ...values];
  return [...new Set([...sent, ...sent.map(decoded), ...searchParams.values()])].filter(Boolean);
}

/** The value without a scheme such as Bearer, and each value of a list such as a cookie's. */
export function partsOfHeader(value: string): string[] {
  const credentials = value.trim().replace(/^[a-z]+ +(?=\S)/i, "");
  const listed = credentials.split(/[;,]\s*/).map((item) => item.replace(/^[\w-]+="?(?=[^=])|"$/g, ""));
  return [...new Set([credentials, ...listed])].filter(Boolean);
}

/** A secret as JSON, a URL and a page may spell it. */
export function spellingsOf(secret: string): string[] {
  const inJson = JSON.stringify(secret).slice(1, -1);
  const inQuery = new URLSearchParams({ "": secret }).toString().slice(1);
  const inPage = secret.replaceAll("&", "&amp;");
  return [secret, inJson, inJson.replaceAll("/", "\\/"), inQuery, inQuery.replaceAll("+", "%20"), inPage];
}

/** A message of fetch's, without the URL or the header that it quotes. Any other message is unchanged. */
export const withoutFetchEcho = (message: string): string =>
  message.replace(FETCH_ECHO, "$1").replace(HEADERS_ECHO, REMOVED);

/** What a server or a library said of a request, which may echo it. Clip it afterwards, or half a key would stay. */
export function withoutRequest(
  text: string,
  url: string | URL,
  headers: Readonly<Record<string, string>> = {},
): string {
  const values = Object.entries(headers).flatMap(([name, value]) => (isPlainHeader(name) ? [] : partsOfHeader(value)));
  const secrets = [...partsOfUrl(new URL(url)), ...values].flatMap(spellingsOf);
  if (secrets.length === 0) return text;
  const patterns = secrets
    .sort((left, right) => right.length - left.length)
    .map((it) => (it.length < SHORTEST_SECRET ? `(?<![a-z\\d])${escapeRegExp(it)}(?![a-z\\d])` : escapeRegExp(it)));
  return text.replace(new RegExp(patterns.join("|"), "gi"), REMOVED);
}
