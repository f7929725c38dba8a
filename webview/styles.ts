export const STYLES = `
:root {
  color-scheme: light dark;
  --paper: #ffffff; --panel: #f5f6f8; --ink: #1b1f27; --quiet: #596273; --rule: #d5d9e0;
  --good: #14713d; --refused: #8a5a00; --bad: #c01c28; --bad-wash: #fdf0f0; --series: #1c5fc4;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --paper: #14171c; --panel: #1d2128; --ink: #e6e9ef; --quiet: #9aa4b5; --rule: #39404c;
    --good: #5cc98a; --refused: #e3b34c; --bad: #ff8a8a; --bad-wash: #2e1c1f; --series: #79adff;
  }
}
* { box-sizing: border-box; }
body { margin: 0 auto; max-width: 1240px; padding: 16px 24px 48px; background: var(--paper); color: var(--ink); font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
code { font: 0.92em ui-monospace, "DejaVu Sans Mono", Menlo, Consolas, monospace; }
h1, h2, h4, p { margin: 0; }
h1 { font-size: 22px; }
h2 { font-size: 16px; }
h4, caption { padding: 12px 0 4px; font-size: 13px; font-weight: 700; text-align: left; }
header { display: flex; flex-wrap: wrap; gap: 4px 16px; align-items: baseline; justify-content: space-between; margin-bottom: 12px; }
h1 .status { margin-left: 8px; padding: 2px 10px; border: 2px solid; border-radius: 6px; font-size: 15px; vertical-align: 2px; }
nav { display: flex; flex-wrap: wrap; gap: 4px 24px; padding-bottom: 10px; margin-bottom: 12px; border-bottom: 1px solid var(--rule); }
a { color: inherit; }
article { margin-bottom: 48px; }
section { margin-bottom: 24px; }
footer { font-size: 13px; }
.status, .share { white-space: nowrap; }
.good { color: var(--good); } .refused { color: var(--refused); } .bad { color: var(--bad); }
.quiet, .plain, small { color: var(--quiet); }
.finding { padding: 14px 18px 18px; border: 1px solid var(--rule); border-radius: 8px; }
.message { margin: 4px 0; font-size: 21px; font-weight: 600; line-height: 1.3; white-space: pre-wrap; }
.message.long { font-size: 1.05em; font-weight: 400; }
.place { margin: 4px 0; }
.place > div { padding-left: 16px; font-size: 13px; }
.printed { white-space: pre-wrap; }
blockquote { margin: 6px 0; padding-left: 12px; border-left: 3px solid var(--rule); white-space: pre-wrap; }
.notice { margin-bottom: 12px; }
.doubts { margin: 12px 0; padding: 10px 16px 10px 32px; border: 2px dashed var(--refused); border-radius: 8px; }
.doubts li { white-space: pre-wrap; }
.doubts.failed { border: 2px solid var(--bad); }

.columns { display: grid; grid-template-columns: minmax(0, 7fr) minmax(0, 6fr); gap: 8px 28px; align-items: start; }
.columns:has(aside:empty), .columns:has(.steps:empty) { grid-template-columns: minmax(0, 1fr); }
details { border-bottom: 1px solid var(--rule); }
.steps > div + div { content-visibility: auto; contain-intrinsic-size: auto 1350px; }
summary, .line { display: flex; gap: 10px; padding: 6px 8px; }
summary { cursor: pointer; list-style: none; }
summary::after { content: "details ▸"; flex: none; color: var(--quiet); font-size: 12px; }
[open] > summary::after { content: "details ▾"; }
.failing > summary, .line.failing { background: var(--bad-wash); box-shadow: inset 4px 0 var(--bad); }
.line { margin-bottom: 10px; }
.index { flex: none; min-width: 3em; font-weight: 700; }
.what { flex: 1; min-width: 0; }
.what small { display: block; font-size: 13px; }
.detail { padding: 0 12px 12px; background: var(--panel); font-size: 13px; }
.detail > p { padding-top: 4px; }
.evidence { margin-top: 8px; font-size: 0.93em; }
.evidence .detail { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 380px), 1fr)); gap: 0 24px; }
.evidence pre { margin: 8px 0 0; white-space: pre-wrap; }
.checks .status { flex: none; min-width: 11.5em; }
.checks .evidence, .checks blockquote { margin: 0 0 10px 24px; }
.tree, .tree ul { margin: 0; padding: 0; list-style: none; }
.tree ul { margin-left: 6px; padding-left: 12px; border-left: 1px solid var(--quiet); }

table { width: 100%; border-collapse: collapse; }
section > table { width: auto; min-width: 40%; margin-bottom: 8px; }
section > table > caption { font-size: 16px; }
section > table.exploit > caption { font-size: 13px; }
aside table { font-size: 14px; }
th, td { padding: 3px 14px 3px 0; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top; }
td:first-child { min-width: 7em; }
th { color: var(--quiet); font-size: 13px; font-weight: 600; overflow-wrap: normal; }
.impact { margin: 10px 0 0; padding: 8px 12px; background: var(--panel); border-left: 4px solid var(--bad); }
.exploit { width: 100%; }
.exploit td:first-child { width: 3em; min-width: 0; font-weight: 700; }
.exploit small { display: block; font-size: 13px; }
.exploit .remark { color: var(--quiet); font-style: italic; }
.flow { font-size: 13px; font-variant-numeric: tabular-nums; overflow-wrap: normal; }
.related ul { margin: 0 0 12px; padding-left: 20px; }
.words { overflow-wrap: normal; }
.number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap; }

.scores { display: flex; flex-wrap: wrap; gap: 0 40px; }
.scores > section { flex: 1 1 26em; min-width: 0; overflow-x: auto; }
.scores > section > table { width: 100%; }
.scores td:first-child { width: 100%; }
.statuses { display: flex; gap: 1px; height: 14px; margin: 6px 0; }
td .statuses { height: 4px; margin: 2px 0; }
.statuses i { background: var(--rule); } .statuses .killed { background: var(--good); } .statuses .survived { background: var(--refused); }
.kind { flex: none; min-width: 5.5em; font-size: 13px; font-weight: 700; }
.survival { padding: 0 8px 12px 24px; }

figure { margin: 0 0 8px; padding-top: 6px; }
figure + figure, table + figure { margin-top: 16px; }
figure:not(.growth) svg, .timeline { display: block; width: 100%; overflow: visible; }
.timeline { margin: 12px 0 8px; }
text { fill: currentColor; font-size: 12.5px; text-anchor: middle; }
text.start { text-anchor: start; } text.end { text-anchor: end; } text.strong { font-weight: 700; }
.halo { paint-order: stroke; stroke: var(--paper); stroke-width: 4px; }
.mark { fill: currentColor; }
.mark.refused { fill: var(--paper); stroke: currentColor; stroke-width: 2; }
figure .mark.good { color: var(--series); }
.cross { stroke: var(--paper); stroke-width: 2.4; stroke-linecap: round; }
.axis { stroke: var(--quiet); stroke-width: 2; }
.break { fill: var(--paper); stroke: var(--quiet); stroke-width: 1.5; stroke-dasharray: 17.9 7; }
.grid { stroke: var(--rule); }
.rest { fill: none; stroke: var(--quiet); }
.limit { stroke: var(--bad); stroke-width: 1.5; stroke-dasharray: 6 4; }
.series { fill: none; stroke: var(--series); stroke-width: 2; }
.growth svg, .calls svg { display: block; max-width: 100%; margin: 4px 0; overflow: visible; }
.growth { max-width: none; }
.calls { margin-top: 16px; }
.untried { border: 0; }
.untried > summary { justify-content: space-between; padding: 0; }
.calls > details { max-width: 720px; }
.calls summary { justify-content: space-between; }
.edge { fill: none; stroke: var(--series); stroke-width: 1.5; opacity: 0.6; pointer-events: stroke; }
.edge:hover { stroke-width: 4; opacity: 1; }
.arrow { fill: var(--series); }
section > table.flows { width: 100%; max-width: 720px; font-size: 13px; }
section > table.flows > caption { font-size: 13px; }
.flows td { border: 0; vertical-align: middle; }
.flows td:nth-child(2) { width: 36%; }
.flows svg { display: block; width: 100%; height: 16px; }
.flows .amount { text-align: right; font-variant-numeric: tabular-nums; overflow-wrap: break-word; }
.zero { stroke: var(--quiet); vector-effect: non-scaling-stroke; }

@media (max-width: 860px) {
  body { padding: 12px; }
  .columns { display: flex; flex-direction: column-reverse; align-items: stretch; }
  .timeline text { font-size: 16px; }
  section > table { width: 100%; }
  table:has(.share) :is(th, td) { padding-right: 8px; }
  .share svg { width: 48px; }
}
@media (max-width: 620px) {
  .share { color: var(--quiet); font-size: 0.9em; }
  .share svg { display: none; }
}
@media print {
  body { max-width: none; padding: 0; font-size: 12px; }
  .columns { display: flex; flex-direction: column-reverse; align-items: stretch; }
  figure { max-width: 420px; }
  figure, tr, summary { break-inside: avoid; }
  .steps > div + div, details::details-content { content-visibility: visible; }
  summary::after, nav { display: none; }
}
`;
