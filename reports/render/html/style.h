#pragma once

#include <string_view>

namespace assay {

inline constexpr std::string_view kStyle = R"css(
:root { color-scheme: light dark;
  --page: #fff; --variants: #f6f7f9; --line: #d5d9e0; --ink: #1b1f27; --faint: #59616e;
  --pass: #11642f; --pass-bg: #e0f4e5; --fail: #ab1620; --fail-bg: #fde6e6;
  --known: #775000; --known-bg: #fcf1cf; --s0: #f08c3c; --s1: #d0261f; --s2: #5c0a2e;
  --tap: #2563c9; }
@media (prefers-color-scheme: dark) { :root {
  --page: #111419; --variants: #1a1f27; --line: #363d49; --ink: #e4e8ee; --faint: #9ba5b3;
  --pass: #72dc92; --pass-bg: #14301e; --fail: #ff9c96; --fail-bg: #431a1c;
  --known: #eecb62; --known-bg: #382d0f; --s0: #c9502c; --s1: #fa9a3c; --s2: #fff2b0;
  --tap: #7db0ff; } }
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 1.5rem 1rem 3rem; max-width: 76rem; background: var(--page);
  color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { font-size: 1.6rem; margin: 0 0 .5rem; }
h2 { font-size: 1.2rem; margin: 2.2rem 0 .4rem; }
h3 { font-size: 1rem; margin: 1.4rem 0 .4rem; }
p { margin: .3rem 0 .8rem; }
a { color: inherit; }
dt a { text-decoration: none; }
pre { white-space: pre-wrap; }
code, .lanes td { font: 13px/1.5 ui-monospace, monospace; }
code.command { display: block; padding: .3rem .5rem; background: var(--variants); border-radius: 4px;
  user-select: all; }
.faint, dt, figcaption, th { color: var(--faint); }
.badge { padding: .1em .5em; border-radius: 5px; font-size: .8em; font-weight: 600;
  text-transform: uppercase; white-space: nowrap; }
.pass { color: var(--pass); background: var(--pass-bg); }
.fail { color: var(--fail); background: var(--fail-bg); }
.known { color: var(--known); background: var(--known-bg); }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .2rem .7rem; border: 1px solid var(--line); text-align: left; }
th { font-weight: 500; }
.matrix th, .matrix td { overflow-wrap: normal; }
.matrix td { text-align: right; white-space: nowrap; }
.matrix th { vertical-align: top; }
.layers td:not(:last-child) { overflow-wrap: normal; }
.lanes td:first-child, .lanes th, .layers th, .layers td:nth-child(3) { white-space: nowrap; }
details { border: 1px solid var(--line); border-radius: 6px; margin: .6rem 0; padding: .5rem .8rem; }
summary { cursor: pointer; font-weight: 600; }
summary .trigger { display: block; margin-left: 1.1em; color: var(--fail); }
dd details { border: 0; margin: 0; padding: 0; }
dd summary { font-weight: 400; }
dl { display: grid; grid-template-columns: fit-content(35%) minmax(0, 1fr); gap: .25rem 1rem;
  margin: .7rem 0; }
dt { overflow-wrap: normal; }
dd { margin: 0; }
.evidence { display: flex; flex-wrap: wrap; gap: 1rem 2rem; align-items: start; }
.evidence > * { max-width: 100%; }
figure { margin: 0; width: 37.5rem; font-size: 13px; }
figure i { display: inline-block; width: .8em; height: .8em; margin-right: .3em; }
.grid { width: auto; }
.grid svg { display: block; max-width: 100%; stroke-width: .08; }
.grid figcaption { max-width: 22rem; margin-top: .3rem; }
.grid span { white-space: nowrap; margin-right: .4em; }
.grid .plain { fill: var(--line); }
.grid .wrong { fill: var(--fail); background: var(--fail); }
.grid .tap { fill: var(--tap); background: var(--tap); }
.grid .pad { fill: none; stroke: var(--faint); background: none; border: 1px solid var(--faint); }
.grid .tap.pad { stroke: var(--tap); stroke-width: .18; border: 2px solid var(--tap); }
.heat { width: 100%; font-size: 7px; fill: var(--faint); shape-rendering: crispEdges; }
.heat rect { fill: var(--variants); stroke: var(--line); stroke-width: .5; }
.tiles { display: block; width: 100%; min-width: 52rem; margin: .6rem 0; font-size: 12px; }
.tiles text { fill: currentColor; }
.tiles rect { fill: var(--variants); stroke: currentColor; }
.tiles .pass rect { fill: var(--pass-bg); }
.tiles .fail rect { fill: var(--fail-bg); stroke-width: 2; }
.tiles .known rect { fill: var(--known-bg); }
.s0 { stroke: var(--s0); background: var(--s0); }
.s1 { stroke: var(--s1); background: var(--s1); }
.s2 { stroke: var(--s2); background: var(--s2); }
)css";

}  // namespace assay
