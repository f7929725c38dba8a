import { randomBytes } from "node:crypto";
import { PANEL_STYLES } from "../../webview/panel-styles.js";
import { STYLES } from "../../webview/styles.js";

/** It holds nothing of a run's, and may load nothing but its script. */
export function panelPage(script: string): string {
  const nonce = randomBytes(16).toString("hex");
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'">
<meta property="csp-nonce" content="${nonce}">
<title>Squall</title>
<style nonce="${nonce}">${STYLES}${PANEL_STYLES}</style>
</head>
<body><script nonce="${nonce}" src="${script}"></script></body>
</html>`;
}
