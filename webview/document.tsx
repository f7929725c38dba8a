import type { ComponentChildren } from "preact";
import { render } from "preact-render-to-string";
import { STYLES } from "./styles.js";

/** One file that needs nothing else, and may load and run nothing. */
export function renderDocument(title: string, body: ComponentChildren): string {
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <title>Squall: {title}</title>
        <style dangerouslySetInnerHTML={{ __html: STYLES }} />
      </head>
      <body>{body}</body>
    </html>
  );
  return `<!doctype html>\n${render(page)}\n`;
}
