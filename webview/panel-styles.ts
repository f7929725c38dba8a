/** Laid over the viewer's own, in the editor. */
export const PANEL_STYLES = `
:root {
  --paper: var(--vscode-editor-background); --ink: var(--vscode-editor-foreground);
  --quiet: color-mix(in srgb, var(--ink) 74%, var(--paper)); --panel: color-mix(in srgb, var(--ink) 5%, var(--paper));
  --rule: var(--vscode-contrastBorder, color-mix(in srgb, var(--ink) 18%, var(--paper)));
  --good: color-mix(in srgb, var(--vscode-charts-green) 80%, var(--ink));
  --refused: color-mix(in srgb, var(--vscode-editorWarning-foreground) 80%, var(--ink));
  --bad: var(--vscode-editorError-foreground); --bad-wash: color-mix(in srgb, var(--bad) 9%, var(--paper));
  --series: var(--vscode-charts-blue); --chosen: color-mix(in srgb, var(--vscode-focusBorder) 20%, transparent);
}
:root:has(.vscode-light, .vscode-high-contrast-light) { color-scheme: light; }
:root:has(.vscode-dark, .vscode-high-contrast:not(.vscode-high-contrast-light)) { color-scheme: dark; }
body.vscode-high-contrast { --quiet: var(--ink); --panel: var(--paper); --bad-wash: var(--paper); --chosen: transparent; }
body { padding: 12px 16px 32px; font: var(--vscode-font-size)/1.45 var(--vscode-font-family); }
code { padding: 0; background: none; color: inherit; font-family: var(--vscode-editor-font-family); font-size: 0.96em; }
blockquote { background: none; }
h1 { font-size: 18px; } h1 .status { padding: 1px 8px; border-width: 1px; font-size: 13px; }
h2, section > table > caption { font-size: 14px; }
header { margin-bottom: 8px; }
.finding { padding: 10px 0 0; border-width: 1px 0 0; border-radius: 0; }
.message { margin: 2px 0; font-size: 16px; }
.buttons { display: flex; flex-wrap: wrap; gap: 6px; align-items: center; margin-top: 8px; }
nav.buttons { margin: 0 0 10px; padding: 0; border: 0; }
vscode-dropdown { flex: 1; min-width: 0; }
.fault { margin-bottom: 12px; padding: 8px 12px; border: 1px solid var(--bad); border-left-width: 4px; font-family: var(--vscode-editor-font-family); white-space: pre-wrap; }
.outdated { margin-bottom: 12px; padding: 8px 12px; border: 1px solid var(--refused); border-left-width: 4px; }
h1:focus { outline: none; }
.live { margin-bottom: 12px; font-variant-numeric: tabular-nums; }
progress { width: 100%; accent-color: var(--vscode-progressBar-background); }
.link { all: unset; color: var(--vscode-textLink-foreground); cursor: pointer; text-decoration: underline dotted; text-underline-offset: 3px; }
.link:hover { text-decoration-style: solid; }
.link:focus-visible, [role=listbox]:focus-visible { outline: 1px solid var(--vscode-focusBorder); outline-offset: 1px; }

[role=listbox] { position: relative; max-height: max(42vh, 200px); overflow-y: auto; border-top: 1px solid var(--rule); }
[role=option].line { gap: 4px; margin: 0; padding: 4px 8px; border-bottom: 1px solid var(--rule); cursor: pointer; }
[role=option]:hover { background: var(--vscode-list-hoverBackground); }
[role=option][aria-selected=true] { background: var(--chosen); outline: 1px solid var(--vscode-focusBorder); outline-offset: -1px; }
.vscode-high-contrast [role=option][aria-selected=true] { outline-width: 3px; outline-offset: -3px; }
.what small, .detail, aside table { font-size: 12px; }
.steps > div + div { content-visibility: visible; }
svg > :not(.edge) { pointer-events: none; }
svg > rect.pick { fill: transparent; pointer-events: all; cursor: pointer; }
.cursor { fill: var(--chosen); stroke: var(--vscode-focusBorder); }
.timeline { margin: 8px 0 0; }
.timeline text, text { font-size: 12px; }

@media (max-width: 860px) {
  .columns { flex-direction: column; }
  aside { display: contents; }
  aside > figure:first-child { order: -1; }
  figure { max-width: 560px; margin: 0; padding: 0; }
}
`;
